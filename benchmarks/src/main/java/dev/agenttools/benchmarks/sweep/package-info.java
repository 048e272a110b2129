/** Every feature through every interface, at three sizes. */
@NullMarked
package dev.agenttools.benchmarks.sweep;

import org.jspecify.annotations.NullMarked;
