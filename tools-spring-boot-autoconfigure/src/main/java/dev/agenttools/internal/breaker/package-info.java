/** Circuit breakers. */
@NullMarked
package dev.agenttools.internal.breaker;

import org.jspecify.annotations.NullMarked;
