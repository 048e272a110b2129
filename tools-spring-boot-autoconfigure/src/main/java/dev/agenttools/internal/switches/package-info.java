/** Tools that are off: by their settings, by a switch, or because they differ from their snapshot. */
@NullMarked
package dev.agenttools.internal.switches;

import org.jspecify.annotations.NullMarked;
