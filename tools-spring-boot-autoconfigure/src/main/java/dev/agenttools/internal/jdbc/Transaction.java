package dev.agenttools.internal.jdbc;

import java.sql.Connection;
import java.util.HexFormat;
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

    /** Makes the transactions with this digest take turns. It is held by no session, so it works behind a pooler. */
    void lockKey(String digest) {
        String name = digest.substring(0, 16);
        if (dialect == Dialect.POSTGRESQL) {
            sql("SELECT pg_advisory_xact_lock(?)")
                    .param(HexFormat.fromHexDigitsToLong(name))
                    .query()
                    .listOfRows();
        } else {
            // H2 has no advisory locks, but keeps a row's key until the transaction that has written it ends.
            sql("INSERT INTO agent_tools_lock (name) VALUES (?)").param(name).update();
            sql("DELETE FROM agent_tools_lock WHERE name = ?").param(name).update();
        }
    }

    /** Keeps instances of version 1 from changing approvals until this transaction ends. */
    void lockApprovalsOfVersion1() {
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
