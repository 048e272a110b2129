/** Calls that keep giving the same result. */
@NullMarked
package dev.agenttools.internal.loops;

import org.jspecify.annotations.NullMarked;
