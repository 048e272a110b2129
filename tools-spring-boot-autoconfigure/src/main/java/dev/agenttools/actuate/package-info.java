/** The actuator endpoint. Not public API. */
@NullMarked
package dev.agenttools.actuate;

import org.jspecify.annotations.NullMarked;
