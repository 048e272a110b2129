/** Budgets: what an owner's calls may add up to without confirmation. */
@NullMarked
package dev.agenttools.internal.budget;

import org.jspecify.annotations.NullMarked;
