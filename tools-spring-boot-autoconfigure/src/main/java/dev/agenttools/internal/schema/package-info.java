/** The shapes of arguments, read from Java types or JSON Schema and written as JSON Schema. */
@NullMarked
package dev.agenttools.internal.schema;

import org.jspecify.annotations.NullMarked;
