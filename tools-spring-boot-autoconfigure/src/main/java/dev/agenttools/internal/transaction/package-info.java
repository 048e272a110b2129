/** The adapter for Spring's transactions. */
@NullMarked
package dev.agenttools.internal.transaction;

import org.jspecify.annotations.NullMarked;
