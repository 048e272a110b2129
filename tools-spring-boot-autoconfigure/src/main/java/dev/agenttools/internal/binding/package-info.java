/** Binds a model's text to a tool's arguments in one checked pass. */
@NullMarked
package dev.agenttools.internal.binding;

import org.jspecify.annotations.NullMarked;
