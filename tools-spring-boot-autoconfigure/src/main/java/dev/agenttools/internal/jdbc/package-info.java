/** Artifacts, approvals and rate limits that instances share through PostgreSQL or H2. */
@NullMarked
package dev.agenttools.internal.jdbc;

import org.jspecify.annotations.NullMarked;
