/** The soak test. */
@NullMarked
package dev.agenttools.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
