/** The secret scanner. */
@NullMarked
package dev.agenttools.internal.redaction;

import org.jspecify.annotations.NullMarked;
