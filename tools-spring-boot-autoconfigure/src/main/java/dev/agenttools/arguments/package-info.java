/** Schemas, binding and validation of a tool's arguments. Not public API. */
@NullMarked
package dev.agenttools.arguments;

import org.jspecify.annotations.NullMarked;
