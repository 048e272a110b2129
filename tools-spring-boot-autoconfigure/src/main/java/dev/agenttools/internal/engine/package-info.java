/** A call, the chain of guards, attempts and batches. */
@NullMarked
package dev.agenttools.internal.engine;

import org.jspecify.annotations.NullMarked;
