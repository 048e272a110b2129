package dev.agenttools.internal.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One connection beside a HikariCP pool, for when callers that wait for a store hold all of the pool's. It comes from a
 * copy of the pool's settings, so it has the same credentials and schema, and it is closed when it has been idle.
 * This class loads only where HikariCP is present.
 */
final class SpareConnection {

    private static final Log logger = LogFactory.getLog(SpareConnection.class);

    private final HikariDataSource original;
    private @Nullable HikariDataSource copy;
    private boolean closed;

    SpareConnection(DataSource hikari) {
        this.original = (HikariDataSource) hikari;
    }

    /** Runs the operation if the pool has not by then. A failure to connect leaves it to the pool. */
    void runIfWaiting(Operation<?> operation) {
        if (operation.needsConnection()) {
            try (Connection connection = copy().getConnection()) {
                operation.runUnlessStarted(connection);
            } catch (SQLException | RuntimeException ex) {
                logger.debug("No spare connection: " + ex.getClass().getName());
                // The next copy takes up credentials that have been rotated meanwhile.
                discard();
            }
        }
    }

    synchronized void close() {
        closed = true;
        discard();
    }

    private synchronized DataSource copy() throws SQLException {
        if (closed) {
            throw new SQLException("The store is closed");
        }
        if (copy == null) {
            HikariDataSource pool = new HikariDataSource();
            original.copyStateTo(pool);
            pool.setPoolName("agent-tools-spare");
            pool.setMaximumPoolSize(1);
            pool.setMinimumIdle(0);
            pool.setIdleTimeout(10_000);
            pool.setConnectionTimeout(5_000);
            pool.setInitializationFailTimeout(-1);
            pool.setRegisterMbeans(false);
            copy = pool;
        }
        return copy;
    }

    private synchronized void discard() {
        if (copy != null) {
            copy.close();
            copy = null;
        }
    }
}
