/** The snapshot file of a toolbox, and the tools that are pinned to one. */
@NullMarked
package dev.agenttools.internal.snapshot;

import org.jspecify.annotations.NullMarked;
