/** Helpers that several features share. */
@NullMarked
package dev.agenttools.internal.support;

import org.jspecify.annotations.NullMarked;
