/** Rate limits. */
@NullMarked
package dev.agenttools.internal.ratelimit;

import org.jspecify.annotations.NullMarked;
