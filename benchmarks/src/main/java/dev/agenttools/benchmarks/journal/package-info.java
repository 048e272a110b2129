/** Atomic writes on PostgreSQL: their rate, and what crashes do to them. */
@NullMarked
package dev.agenttools.benchmarks.journal;

import org.jspecify.annotations.NullMarked;
