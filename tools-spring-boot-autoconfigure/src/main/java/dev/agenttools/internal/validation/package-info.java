/** Checks Jakarta constraints and JSON Schemas. */
@NullMarked
package dev.agenttools.internal.validation;

import org.jspecify.annotations.NullMarked;
