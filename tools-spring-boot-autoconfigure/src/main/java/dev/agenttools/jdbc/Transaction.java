package dev.agenttools.jdbc;

import java.sql.Connection;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** One of the stores' own transactions. */
record Transaction(Connection connection, Dialect dialect) {

    /** The most rows that one transaction of a sweep removes, so that it ends well within the timeout. */
    static final int BATCH = 2_000;

    JdbcClient.StatementSpec sql(String sql) {
        return JdbcClient.create(new SingleConnectionDataSource(connection, true))
                .sql(sql);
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
