package dev.agenttools.internal.jdbc;

import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * One connection beside a HikariCP pool, for when callers that wait for a store hold all of the pool's. It comes from a
 * copy of the pool's settings, so it has the same credentials and schema, and it is closed when it has been idle.
 */
final class SpareConnection {

    private static final Log logger = LogFactory.getLog(SpareConnection.class);

    private final DataSource original;
    private @Nullable DataSource copy;
    private boolean closed;

    private SpareConnection(DataSource original) {
        this.original = original;
    }

    /** Returns null for any other DataSource, also a subclass or a wrapper, since a copy might connect elsewhere. */
    static @Nullable SpareConnection beside(DataSource pool) {
        return pool.getClass().getName().equals(JdbcStoreHints.HIKARI) ? new SpareConnection(pool) : null;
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
            Class<? extends DataSource> type = original.getClass();
            DataSource pool = BeanUtils.instantiateClass(type);
            ReflectionUtils.invokeMethod(
                    ClassUtils.getMethod(type, "copyStateTo", type.getSuperclass()), original, pool);
            BeanWrapper settings = PropertyAccessorFactory.forBeanPropertyAccess(pool);
            settings.setPropertyValues(Map.of(
                    "poolName", "agent-tools-spare",
                    "maximumPoolSize", 1,
                    "minimumIdle", 0,
                    "idleTimeout", 10_000,
                    "connectionTimeout", 5_000,
                    "initializationFailTimeout", -1,
                    "registerMbeans", false));
            copy = pool;
        }
        return copy;
    }

    private synchronized void discard() {
        if (copy instanceof Closeable pool) {
            copy = null;
            try {
                pool.close();
            } catch (IOException ex) {
                logger.debug(
                        "Could not close the spare connection: " + ex.getClass().getName());
            }
        }
    }
}
