/** The catalog of tools, its views, and the way of a call from a model. */
@NullMarked
package dev.agenttools.internal.registry;

import org.jspecify.annotations.NullMarked;
