package dev.agenttools.internal.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.agenttools.JdbcSettings;
import dev.agenttools.JdbcSettings.InitializeSchema;
import dev.agenttools.autoconfigure.JdbcStoreAutoConfiguration;
import dev.agenttools.support.Fixtures;
import java.time.Clock;
import java.time.Duration;
import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** An empty database for each test: H2, or a schema of the PostgreSQL whose loopback port a system property names. */
final class TestDatabase implements AfterEachCallback {

    static final String PORT_PROPERTY = "postgresql.port";
    static final Integer PORT = Integer.getInteger(PORT_PROPERTY);
    static final String USER = "tools";
    static final String PASSWORD = System.getProperty("postgresql.password", "in-memory");

    final String name = "t" + UUID.randomUUID().toString().replace("-", "");

    private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();
    private final JdbcClient jdbc = JdbcClient.create(new DriverManagerDataSource(url(), USER, PASSWORD));
    private JdbcStores[] instances;
    private int turn;

    TestDatabase() {
        if (PORT != null) {
            execute("CREATE SCHEMA " + name);
        }
    }

    String url() {
        return PORT != null ? urlAt(PORT) : "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1";
    }

    String urlAt(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?currentSchema=" + name;
    }

    HikariDataSource pool(int size) {
        HikariDataSource pool = closeLater(new HikariDataSource());
        pool.setJdbcUrl(url());
        pool.setUsername(USER);
        pool.setPassword(PASSWORD);
        pool.setMaximumPoolSize(size);
        pool.setMinimumIdle(0);
        return pool;
    }

    JdbcStores stores(DataSource dataSource, Duration timeout) {
        JdbcSettings settings = new JdbcSettings(InitializeSchema.ALWAYS, true, timeout);
        return closeLater(new JdbcStores(dataSource, settings, Clock.systemUTC(), UnaryOperator.identity()));
    }

    /** Two instances in turn, of which the second has a pool with awkward defaults. */
    synchronized JdbcStores instance() {
        if (instances == null) {
            HikariDataSource awkward = pool(2);
            awkward.setAutoCommit(false);
            awkward.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
            Duration timeout = Duration.ofSeconds(30);
            instances = new JdbcStores[] {stores(pool(4), timeout), stores(awkward, timeout)};
        }
        return instances[turn++ % 2];
    }

    /** An application that uses this database as its shared store. */
    ApplicationContextRunner application(Class<?>... beans) {
        return applicationAt(url(), beans);
    }

    static ApplicationContextRunner applicationAt(String url, Class<?>... beans) {
        return Fixtures.runner(beans)
                .withConfiguration(AutoConfigurations.of(
                        JdbcStoreAutoConfiguration.class,
                        DataSourceAutoConfiguration.class,
                        DataSourceTransactionManagerAutoConfiguration.class))
                .withPropertyValues(
                        "spring.datasource.url=" + url,
                        "spring.datasource.username=" + USER,
                        "spring.datasource.password=" + PASSWORD,
                        "spring.datasource.hikari.minimum-idle=0",
                        "agent.tools.store=jdbc",
                        "agent.tools.artifacts.enabled=true",
                        "agent.tools.jdbc.initialize-schema=always");
    }

    void execute(String sql) {
        jdbc.sql(sql).update();
    }

    long count(String from) {
        return jdbc.sql("SELECT COUNT(*) FROM " + from).query(Long.class).single();
    }

    JdbcClient jdbc() {
        return jdbc;
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        open.push(resource);
        return resource;
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        for (AutoCloseable resource : open) {
            resource.close();
        }
        execute(PORT != null ? "DROP SCHEMA " + name + " CASCADE" : "SET DB_CLOSE_DELAY 0");
    }
}
