/** The actuator endpoint. */
@NullMarked
package dev.agenttools.internal.actuate;

import org.jspecify.annotations.NullMarked;
