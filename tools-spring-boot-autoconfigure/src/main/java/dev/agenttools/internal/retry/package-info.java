/** Retries. */
@NullMarked
package dev.agenttools.internal.retry;

import org.jspecify.annotations.NullMarked;
