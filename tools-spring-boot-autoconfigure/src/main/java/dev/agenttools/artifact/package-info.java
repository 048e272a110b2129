/** Storage of large output, and the tools that read it. Not public API. */
@NullMarked
package dev.agenttools.artifact;

import org.jspecify.annotations.NullMarked;
