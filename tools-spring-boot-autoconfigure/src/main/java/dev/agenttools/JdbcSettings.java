package dev.agenttools;

import dev.agenttools.ToolConfig.Seconds;
import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code agent.tools.jdbc}.
 *
 * @param initializeSchema When the tables are created at start-up.
 * @param timeout Longest wait for the database, after which it counts as down.
 */
public record JdbcSettings(
        @DefaultValue("embedded") InitializeSchema initializeSchema,
        @DefaultValue("5s") @Seconds Duration timeout) {

    /** When the tables are created at start-up. */
    public enum InitializeSchema {
        /** Only in an embedded database. */
        EMBEDDED,
        /** In any database. */
        ALWAYS,
        /** Not at all. */
        NEVER
    }
}
