/** The record of calls, and the guards that use it to make a write happen once. */
@NullMarked
package dev.agenttools.internal.journal;

import org.jspecify.annotations.NullMarked;
