/** The registry, the life of a call from observation to result, and batches. Not public API. */
@NullMarked
package dev.agenttools.execution;

import org.jspecify.annotations.NullMarked;
