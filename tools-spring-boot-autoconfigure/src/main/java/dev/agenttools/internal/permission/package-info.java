/** Permissions. */
@NullMarked
package dev.agenttools.internal.permission;

import org.jspecify.annotations.NullMarked;
