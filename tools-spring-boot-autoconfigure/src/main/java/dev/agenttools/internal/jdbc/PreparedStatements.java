package dev.agenttools.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;
import org.springframework.util.ClassUtils;

/**
 * Keeps PostgreSQL's driver from preparing statements on the server. Behind a pooler such as PgBouncer, the next
 * transaction may run on a server connection that lacks them, or that has another client's under the same names.
 */
final class PreparedStatements {

    private static final boolean DRIVER_PRESENT =
            ClassUtils.isPresent("org.postgresql.PGConnection", PreparedStatements.class.getClassLoader());

    private PreparedStatements() {}

    /** Whether the connection leads straight to the server. A pooler makes up the process id that it tells a client. */
    static boolean areSafe(Transaction tx) throws SQLException {
        return !isOfDriver(tx.connection())
                || tx.connection().unwrap(PGConnection.class).getBackendPID()
                        == tx.sql("SELECT pg_backend_pid()")
                                .query(Integer.class)
                                .single();
    }

    /** Turns them off until the result is closed. That includes COMMIT, which the driver prepares at its first use. */
    static Dialect.Reset suspend(Connection connection) throws SQLException {
        if (!isOfDriver(connection)) {
            return () -> {};
        }
        PGConnection driver = connection.unwrap(PGConnection.class);
        int threshold = driver.getPrepareThreshold();
        driver.setPrepareThreshold(0);
        return () -> driver.setPrepareThreshold(threshold);
    }

    private static boolean isOfDriver(Connection connection) throws SQLException {
        return DRIVER_PRESENT && connection.isWrapperFor(PGConnection.class);
    }
}
