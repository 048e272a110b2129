/** The adapter for Spring Security. */
@NullMarked
package dev.agenttools.internal.security;

import org.jspecify.annotations.NullMarked;
