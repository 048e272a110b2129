/** The cache of results. */
@NullMarked
package dev.agenttools.internal.cache;

import org.jspecify.annotations.NullMarked;
