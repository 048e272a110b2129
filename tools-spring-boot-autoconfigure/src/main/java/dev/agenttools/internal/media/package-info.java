/** Images, audio and files in a result: the types that count as such, their limits, and what a route can carry. */
@NullMarked
package dev.agenttools.internal.media;

import org.jspecify.annotations.NullMarked;
