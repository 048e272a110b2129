/** Observations, meters, statistics and events. */
@NullMarked
package dev.agenttools.internal.observation;

import org.jspecify.annotations.NullMarked;
