package dev.agenttools.internal.jdbc;

import dev.agenttools.InvalidToolException;
import dev.agenttools.JdbcSettings.InitializeSchema;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.IncorrectResultSizeDataAccessException;
import org.springframework.dao.PessimisticLockingFailureException;
import org.springframework.jdbc.datasource.init.ScriptException;
import org.springframework.jdbc.datasource.init.ScriptUtils;

/** Creates the tables where that is wanted, and refuses to start on any but the expected version. */
final class Schema {

    private static final int VERSION = 1;

    static final String SCRIPT = "dev/agenttools/jdbc/schema-v" + VERSION + ".sql";

    private static final String PLACE = "agent.tools.jdbc.initialize-schema";
    private static final Duration STARTUP_TIMEOUT = Duration.ofSeconds(10);
    private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02", "42S03", "42S04");

    /** The letters "agenttls", as the key of an advisory lock. */
    private static final long CREATION_LOCK = 0x6167656e74746c73L;

    private Schema() {}

    static void prepare(Database database, InitializeSchema mode) {
        int version = version(database);
        if (version == 0 && shouldCreate(database, mode)) {
            create(database);
            version = version(database);
        }
        if (version < VERSION) {
            throw new InvalidToolException(
                    PLACE,
                    "The database does not have the tables of the shared store.",
                    "Set it to always, or add classpath:" + SCRIPT + " to your Flyway or Liquibase migrations.");
        }
        if (version > VERSION) {
            throw new InvalidToolException(
                    JdbcStores.PLACE,
                    "The shared store's tables have version %d, and this release of Agent Tools knows only version %d."
                            .formatted(version, VERSION),
                    "Upgrade Agent Tools to the release that the other instances run.");
        }
        try {
            database.runAtStartup(Schema::checkTables, STARTUP_TIMEOUT);
        } catch (DataAccessException ex) {
            throw new InvalidToolException(
                    JdbcStores.PLACE,
                    "The shared store's tables are incomplete, or cannot be written.",
                    "Run classpath:" + SCRIPT + " again, and let the DataSource's user change the agent_tools_ tables.",
                    ex);
        }
    }

    private static boolean checkTables(Transaction tx) {
        for (String table : List.of("artifact_chunk", "artifact", "approval", "rate_limit")) {
            tx.sql("DELETE FROM agent_tools_" + table + " WHERE 1 = 0").update();
        }
        int locks = tx.sql("SELECT COUNT(*) FROM agent_tools_lock")
                .query(Integer.class)
                .single();
        if (locks < 2) {
            throw new IncorrectResultSizeDataAccessException("agent_tools_lock lacks its rows", 2, locks);
        }
        return true;
    }

    /** The version, or zero without tables. */
    private static int version(Database database) {
        try {
            return database.runAtStartup(
                    tx -> tx.sql("SELECT COALESCE(MAX(version), 0) FROM agent_tools_schema")
                            .query(Integer.class)
                            .single(),
                    STARTUP_TIMEOUT);
        } catch (DataAccessException ex) {
            if (ex.getCause() instanceof SQLException cause
                    && NO_SUCH_TABLE.contains(String.valueOf(cause.getSQLState()))) {
                return 0;
            }
            throw new InvalidToolException(
                    JdbcStores.PLACE,
                    "The version of the shared store's tables cannot be read from the database.",
                    "Check that the database is up, and that the DataSource's user may read agent_tools_schema.",
                    ex);
        }
    }

    private static boolean shouldCreate(Database database, InitializeSchema mode) {
        return switch (mode) {
            case ALWAYS -> true;
            case NEVER -> false;
            case EMBEDDED ->
                database.runAtStartup(
                        tx -> tx.connection().getMetaData().getURL().startsWith("jdbc:h2:mem:"), STARTUP_TIMEOUT);
        };
    }

    private static void create(Database database) {
        try {
            database.runAtStartup(Schema::runScript, STARTUP_TIMEOUT);
        } catch (DataAccessException ex) {
            throw new InvalidToolException(
                    PLACE,
                    "The tables of the shared store cannot be created.",
                    "Let the DataSource's user create tables, or run classpath:" + SCRIPT + " as a user who may.",
                    ex);
        }
    }

    private static boolean runScript(Transaction tx) {
        if (tx.dialect() == Dialect.POSTGRESQL) {
            // IF NOT EXISTS does not see the tables of a transaction that is still open.
            tx.sql("SELECT pg_advisory_xact_lock(?)")
                    .param(CREATION_LOCK)
                    .query()
                    .listOfRows();
        }
        try {
            ScriptUtils.executeSqlScript(tx.connection(), new ClassPathResource(SCRIPT, Schema.class.getClassLoader()));
            return true;
        } catch (ScriptException ex) {
            // H2 commits each definition and so has no such lock. The loser of a race runs the script again.
            throw tx.dialect() == Dialect.H2 ? new PessimisticLockingFailureException("The script failed", ex) : ex;
        }
    }
}
