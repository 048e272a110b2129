/** Storage of large output, and the tools that read it. */
@NullMarked
package dev.agenttools.internal.artifact;

import org.jspecify.annotations.NullMarked;
