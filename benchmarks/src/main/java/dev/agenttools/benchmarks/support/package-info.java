/** The applications and the data that the measurements share. */
@NullMarked
package dev.agenttools.benchmarks.support;

import org.jspecify.annotations.NullMarked;
