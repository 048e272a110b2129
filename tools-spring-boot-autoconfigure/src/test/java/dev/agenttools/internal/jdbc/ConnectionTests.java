package dev.agenttools.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.agenttools.internal.ratelimit.RateLimit;
import dev.agenttools.internal.ratelimit.RateLimitStore;
import dev.agenttools.support.Fixtures;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** How the stores get along with the application's pool, and with a database that keeps them waiting. */
class ConnectionTests {

    private static final RateLimit ONE = new RateLimit(1, Duration.ofDays(1));
    private static final Duration SHORT = Duration.ofMillis(300);
    private static final Duration LONG = Duration.ofSeconds(20);

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    @ParameterizedTest
    @CsvSource({"1,true,false", "2,false,false", "1,true,true"})
    void callersThatHoldTheWholePoolStillGetTheirAnswers(int size, boolean autoCommit, boolean lazy) throws Exception {
        HikariDataSource pool = database.pool(size);
        pool.setAutoCommit(autoCommit);
        RateLimitStore store = database.stores(lazy ? new LazyConnectionDataSourceProxy(pool) : pool, LONG)
                .rateLimits();
        CyclicBarrier all = new CyclicBarrier(size);

        assertThat(Together.run(size, () -> {
                    try (Connection held = pool.getConnection()) {
                        all.await();
                        Duration wait = store.take("alice", ONE);
                        all.await();
                        return held.isValid(0) && wait.isZero();
                    }
                }))
                .containsOnlyOnce(true);
    }

    @Test
    void dataSourceThatHangsHoldsFewThreadsAndRunsNothingLate() throws Exception {
        database.instance();
        Gate gate = new Gate(database.pool(4));
        RateLimitStore store = database.stores(gate, SHORT).rateLimits();
        gate.shut = new CountDownLatch(1);

        Together.run(
                50,
                () -> assertThatExceptionOfType(DataAccessException.class)
                        .isThrownBy(() -> store.take("alice", ONE))
                        .withMessageContaining("agent.tools.jdbc.timeout"));
        assertThat(gate.waiting).hasValueBetween(1, 4);

        gate.shut.countDown();
        await().ignoreExceptions().until(() -> store.take("bob", ONE) != null);
        assertThat(database.count("agent_tools_rate_limit WHERE bucket = 'alice'"))
                .isZero();
    }

    @Test
    void workThatEndsAfterItsCallerLeftIsRolledBack() {
        database.instance();
        HikariDataSource pool = database.pool(1);
        Database slow = database.closeLater(new Database(new DelegatingDataSource(pool), LONG));
        CountDownLatch left = new CountDownLatch(1);
        Thread caller = Thread.currentThread();

        assertThatExceptionOfType(DataAccessException.class)
                .isThrownBy(() -> slow.run(tx -> {
                    int rows = tx.sql("DELETE FROM agent_tools_lock").update();
                    caller.interrupt();
                    Fixtures.awaitIgnoringInterrupts(left);
                    return rows;
                }));
        assertThat(Thread.interrupted()).isTrue();
        left.countDown();

        // The pool's one connection is free only once the late work is over.
        int locks = slow.run(tx ->
                tx.sql("SELECT * FROM agent_tools_lock").query().listOfRows().size());
        assertThat(locks).isEqualTo(2);
    }

    @Test
    void threadThatWasInterruptedBeforeIsServedAndStaysInterrupted() {
        RateLimitStore store = database.instance().rateLimits();
        Thread.currentThread().interrupt();

        Duration wait = store.take("alice", ONE);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(wait).isZero();
    }

    @Test
    void connectionGoesBackAsItCame() throws SQLException {
        Connection connection = database.closeLater(
                new DriverManagerDataSource(database.url(), TestDatabase.USER, TestDatabase.PASSWORD).getConnection());
        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);

        database.stores(new SingleConnectionDataSource(connection, true), LONG)
                .rateLimits()
                .take("alice", ONE);

        assertThat(connection.getAutoCommit()).isTrue();
        assertThat(connection.getNetworkTimeout()).isZero();
        assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
    }

    private static final class Gate extends DelegatingDataSource {

        final AtomicInteger waiting = new AtomicInteger();
        volatile CountDownLatch shut = new CountDownLatch(0);

        Gate(DataSource target) {
            super(target);
        }

        @Override
        public Connection getConnection() throws SQLException {
            waiting.addAndGet((int) shut.getCount());
            Fixtures.awaitIgnoringInterrupts(shut);
            return super.getConnection();
        }
    }
}
