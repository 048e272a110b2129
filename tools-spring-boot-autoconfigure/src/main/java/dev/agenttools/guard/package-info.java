/** The guards around a tool, one class each, and the attempt at their centre. Not public API. */
@NullMarked
package dev.agenttools.guard;

import org.jspecify.annotations.NullMarked;
