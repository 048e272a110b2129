/** Tools that are bean methods: their discovery, and the advice that guards them. Not public API. */
@NullMarked
package dev.agenttools.method;

import org.jspecify.annotations.NullMarked;
