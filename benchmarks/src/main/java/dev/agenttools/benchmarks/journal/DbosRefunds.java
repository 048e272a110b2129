package dev.agenttools.benchmarks.journal;

import dev.dbos.transact.DBOS;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.context.WorkflowOptions;
import dev.dbos.transact.txstep.JdbcStepFactory;
import dev.dbos.transact.workflow.Workflow;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The same transaction as the one transactional step of a DBOS workflow, whose id makes it happen once per order. */
public final class DbosRefunds implements AutoCloseable {

    private final DBOS dbos;
    private final Flow flow;

    DbosRefunds(Postgres database, DataSource pool) {
        dbos = new DBOS(DBOSConfig.defaults("benchmark")
                .withDatabaseUrl(database.url())
                .withDbUser(Postgres.USER)
                .withDbPassword(Postgres.PASSWORD));
        flow = dbos.registerProxy(Flow.class, new Steps(new JdbcStepFactory(dbos, pool)));
        dbos.launch();
    }

    @SuppressWarnings("try")
    void refund(long orderId) {
        try (WorkflowOptions.Guard id = new WorkflowOptions("refund-" + orderId).setContext()) {
            flow.refund(orderId, 1);
        } catch (SQLException ex) {
            throw new IllegalStateException(ex);
        }
    }

    @Override
    public void close() {
        dbos.close();
    }

    /** What DBOS makes a proxy of. */
    public interface Flow {
        String refund(long orderId, int amount) throws SQLException;
    }

    /** The workflow. */
    public record Steps(JdbcStepFactory steps) implements Flow {

        @Override
        @Workflow
        public String refund(long orderId, int amount) throws SQLException {
            return steps.txStep(
                    connection -> {
                        update(connection, Refunds.CREDIT, amount, orderId % Refunds.ACCOUNTS);
                        update(connection, Refunds.ADD, orderId, amount);
                        return "Refunded order " + orderId;
                    },
                    "refund");
        }

        private static void update(Connection connection, String sql, long first, long second) throws SQLException {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                statement.setLong(1, first);
                statement.setLong(2, second);
                statement.executeUpdate();
            }
        }
    }
}
