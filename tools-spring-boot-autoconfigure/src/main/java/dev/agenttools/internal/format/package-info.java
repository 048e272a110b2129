/** The providers' wire formats and schema dialects. */
@NullMarked
package dev.agenttools.internal.format;

import org.jspecify.annotations.NullMarked;
