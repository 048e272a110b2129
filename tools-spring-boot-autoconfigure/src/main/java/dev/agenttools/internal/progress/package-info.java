/** A running tool's reports, on their way to listeners. */
@NullMarked
package dev.agenttools.internal.progress;

import org.jspecify.annotations.NullMarked;
