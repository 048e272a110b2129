/** Behaviour under load, and the cost at start-up. */
@NullMarked
package dev.agenttools.benchmarks.scenarios;

import org.jspecify.annotations.NullMarked;
