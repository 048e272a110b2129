package dev.agenttools.internal.sql;

import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.agenttools.AgentTool;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.engine.AttemptRunner;
import dev.agenttools.support.Fixtures;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.awaitility.Awaitility;
import org.h2.jdbc.JdbcConnection;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.hibernate.engine.jdbc.connections.spi.MultiTenantConnectionProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

class StatementTests {

    /** This would run for hours, and H2 ignores interrupts while it does. */
    private static final String ENDLESS = "select sum(mod(x, 7)) from system_range(1, 1000000000000)";

    private final ApplicationContextRunner runner = Fixtures.runner(Tools.class)
            .withConfiguration(AutoConfigurations.of(
                    DataSourceAutoConfiguration.class,
                    DataSourceTransactionManagerAutoConfiguration.class,
                    JdbcTemplateAutoConfiguration.class,
                    TransactionAutoConfiguration.class))
            .withPropertyValues("agent.tools.timeout=200ms");

    @ParameterizedTest
    @ValueSource(strings = {"template", "plain", "transactional", "persistent", "persistentWrite"})
    void timeoutEndsStatementsAndFreesTheirConnections(String tool) {
        runner.run(context -> {
            failure(tools(context).call(tool, "{}"), ToolErrorCode.TIMEOUT_ERROR);

            HikariPoolMXBean pool = context.getBean(HikariDataSource.class).getHikariPoolMXBean();
            Awaitility.await()
                    .until(() ->
                            context.getBean(AttemptRunner.class).abandoned() == 0 && pool.getActiveConnections() == 0);
        });
    }

    @Test
    void timeoutEndsStatementInCallersTransaction() {
        runner.run(context -> assertThatExceptionOfType(ToolException.class)
                .isThrownBy(() -> context.getBean(TransactionTemplate.class)
                        .executeWithoutResult(
                                status -> context.getBean(Tools.class).template()))
                .withMessageContaining("timed out"));
    }

    @Test
    void stoppedWriteCanStillRecordWhatItDid() {
        runner.run(context -> {
            JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
            jdbc.execute("create table notes (text varchar)");

            failure(tools(context).call("cleansUp", "{}"), ToolErrorCode.TIMEOUT_ERROR);

            Awaitility.await()
                    .until(() -> jdbc.queryForList("select text from notes", String.class), List.of("gave up")::equals);
        });
    }

    @Test
    void bootStillSeesIntoPool() {
        runner.run(context -> {
            DataSource dataSource = context.getBean(DataSource.class);
            try (Connection connection = dataSource.getConnection()) {
                assertThat(context.getBean(DataSourcePoolMetadataProvider.class)
                                .getDataSourcePoolMetadata(dataSource)
                                .getActive())
                        .isOne();
                assertThat(connection).isEqualTo(connection);
                assertThat(connection.unwrap(JdbcConnection.class)).isNotNull();
            }
        });
    }

    @Test
    void dataSourceThatCannotBeSubclassedStillStarts() {
        runner.withBean(DataSource.class, () -> new Unsubclassable())
                .run(context ->
                        assertThat(context.getBean(DataSource.class)).isExactlyInstanceOf(Unsubclassable.class));
    }

    @Test
    void timeoutEndsStatementOfDatabasePerTenant() {
        MultiTenantConnectionProvider<String> provider =
                new AbstractDataSourceBasedMultiTenantConnectionProviderImpl<>() {
                    @Override
                    protected DataSource selectAnyDataSource() {
                        return new DriverManagerDataSource("jdbc:h2:mem:");
                    }

                    @Override
                    protected DataSource selectDataSource(String tenant) {
                        return selectAnyDataSource();
                    }
                };
        runner.withConfiguration(AutoConfigurations.of(HibernateJpaAutoConfiguration.class))
                .withBean(PersistenceManagedTypes.class, PersistenceManagedTypes::of)
                .withBean(MultiTenantConnectionProvider.class, () -> provider)
                .run(context -> {
                    SessionFactory sessions =
                            context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
                    tools(context)
                            .register(ToolDefinition.builder("query")
                                    .handler((arguments, call) -> {
                                        try (Session session = sessions.withOptions()
                                                .tenantIdentifier((Object) "north")
                                                .openSession()) {
                                            return session.createNativeQuery(ENDLESS, Long.class)
                                                    .getSingleResult();
                                        }
                                    })
                                    .build());

                    failure(tools(context).call("query", ""), ToolErrorCode.TIMEOUT_ERROR);

                    Awaitility.await()
                            .until(() -> context.getBean(AttemptRunner.class).abandoned() == 0);
                });
    }

    @Test
    void dataSourceIsLeftAloneOnRequest() {
        runner.withPropertyValues("agent.tools.jdbc.cancel-statements=false")
                .run(context ->
                        assertThat(context.getBean(DataSource.class)).isExactlyInstanceOf(HikariDataSource.class));
    }

    @SuppressWarnings("checkstyle:FinalClass")
    static class Unsubclassable extends DriverManagerDataSource {
        private Unsubclassable() {
            super("jdbc:h2:mem:");
        }
    }

    static class Tools {

        @Autowired
        JdbcTemplate jdbc;

        @Autowired
        DataSource dataSource;

        @AgentTool(readOnly = true)
        public void template() {
            jdbc.execute(ENDLESS);
        }

        @AgentTool(readOnly = true)
        public void plain() throws SQLException {
            try (Connection connection = dataSource.getConnection();
                    PreparedStatement statement = connection.prepareStatement(ENDLESS)) {
                statement.execute();
            }
        }

        @AgentTool
        @Transactional
        public void transactional() {
            jdbc.execute(ENDLESS);
        }

        @AgentTool(readOnly = true)
        public void persistent() {
            persistentWrite();
        }

        @AgentTool
        public void persistentWrite() {
            try {
                jdbc.execute(ENDLESS);
            } catch (DataAccessException ex) {
                jdbc.execute(ENDLESS);
            }
        }

        @AgentTool
        public void cleansUp() {
            try {
                jdbc.execute(ENDLESS);
            } finally {
                Thread.interrupted();
                jdbc.update("insert into notes values 'gave up'");
            }
        }
    }
}
