/** What a tool's exception means: whether it may pass, and what may be said of it. */
@NullMarked
package dev.agenttools.internal.failure;

import org.jspecify.annotations.NullMarked;
