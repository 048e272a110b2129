/** Confirmation by a handler, and approvals that are given later. */
@NullMarked
package dev.agenttools.internal.approval;

import org.jspecify.annotations.NullMarked;
