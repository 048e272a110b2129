package dev.agenttools.internal.jdbc;

import java.sql.Connection;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** One of the stores' own transactions. */
record Transaction(Connection connection, Dialect dialect) {

    /** The most rows that one transaction of a sweep removes, so that it ends well within the timeout. */
    private static final int BATCH = 1_000;

    JdbcClient.StatementSpec sql(String sql) {
        return JdbcClient.create(new SingleConnectionDataSource(connection, true))
                .sql(sql);
    }

    /** Deletes a batch of the rows in which a column is at most a value, and counts the rows that it found. */
    int deleteUpTo(String table, String key, String column, long value) {
        // H2 would run a subquery again for every row.
        List<String> keys = sql("SELECT %s FROM %s WHERE %s <= ? FETCH FIRST ? ROWS ONLY".formatted(key, table, column))
                .params(value, BATCH)
                .query((row, number) -> row.getString(1))
                .list();
        if (!keys.isEmpty()) {
            // The condition is repeated for a row that has changed meanwhile.
            sql("DELETE FROM %s WHERE %s IN (:keys) AND %s <= :value".formatted(table, key, column))
                    .param("keys", keys)
                    .param("value", value)
                    .update();
        }
        return keys.size();
    }

    /** Keeps every other instance from changing approvals until this transaction ends. */
    void lockApprovals() {
        lock("approvals");
    }

    /** Makes sweeps take turns, since two that remove the same rows in another order would deadlock. */
    void lockSweep() {
        lock("sweep");
    }

    private void lock(String name) {
        sql("SELECT name FROM agent_tools_lock WHERE name = ? FOR UPDATE")
                .param(name)
                .query(String.class)
                .single();
    }
}
