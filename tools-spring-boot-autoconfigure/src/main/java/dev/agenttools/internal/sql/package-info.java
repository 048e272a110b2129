/** Ends the SQL statements of an attempt that has been stopped. */
@NullMarked
package dev.agenttools.internal.sql;

import org.jspecify.annotations.NullMarked;
