/** The secret scanner. Not public API. */
@NullMarked
package dev.agenttools.redaction;

import org.jspecify.annotations.NullMarked;
