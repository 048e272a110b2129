package dev.agenttools;

import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code agent.tools.jdbc}.
 *
 * @param initializeSchema When the tables are created or upgraded at start-up.
 * @param cancelStatements Whether the SQL statements of a tool that times out are cancelled. This proxies the
 *     DataSource beans.
 * @param timeout Longest wait for the database, after which it counts as down.
 */
public record JdbcSettings(
        @DefaultValue("embedded") InitializeSchema initializeSchema,
        @DefaultValue("true") boolean cancelStatements,
        @DefaultValue("5s") Duration timeout) {

    /** When the tables are created or upgraded at start-up. */
    public enum InitializeSchema {
        /** Only in an embedded database. */
        EMBEDDED,
        /** In any database. */
        ALWAYS,
        /** Not at all. */
        NEVER
    }
}
