/** Turns a tool's result into redacted text within the output limit. */
@NullMarked
package dev.agenttools.internal.output;

import org.jspecify.annotations.NullMarked;
