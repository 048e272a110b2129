/** Turns a tool's result into redacted text within the output limit. Not public API. */
@NullMarked
package dev.agenttools.output;

import org.jspecify.annotations.NullMarked;
