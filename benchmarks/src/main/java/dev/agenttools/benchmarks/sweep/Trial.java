package dev.agenttools.benchmarks.sweep;

import java.util.function.Supplier;

/**
 * One thing to time.
 *
 * @param expected what the text of its result must contain
 */
record Trial(Supplier<Object> action, String expected) {}
