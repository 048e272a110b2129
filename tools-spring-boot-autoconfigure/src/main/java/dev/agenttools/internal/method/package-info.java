/** Tools that are bean methods: their discovery, and the advice that guards them. */
@NullMarked
package dev.agenttools.internal.method;

import org.jspecify.annotations.NullMarked;
