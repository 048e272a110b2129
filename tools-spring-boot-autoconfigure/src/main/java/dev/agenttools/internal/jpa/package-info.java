/** The adapter for Hibernate: a session for each attempt, and the caller's tenant. */
@NullMarked
package dev.agenttools.internal.jpa;

import org.jspecify.annotations.NullMarked;
