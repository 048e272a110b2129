/** Runs the application's interceptors. */
@NullMarked
package dev.agenttools.internal.interceptor;

import org.jspecify.annotations.NullMarked;
