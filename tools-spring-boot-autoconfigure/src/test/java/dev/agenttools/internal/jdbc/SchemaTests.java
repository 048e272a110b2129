package dev.agenttools.internal.jdbc;

import static dev.agenttools.support.Fixtures.mistake;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.agenttools.ArtifactStore;
import dev.agenttools.autoconfigure.JdbcStoreAutoConfiguration;
import dev.agenttools.support.Fixtures;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceInitializationAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

class SchemaTests {

    private static final String SCRIPT = "dev/agenttools/jdbc/schema-v1.sql";
    private static final String UPGRADE = "dev/agenttools/jdbc/schema-v2.sql";

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    private final ApplicationContextRunner withoutDataSource = Fixtures.runner()
            .withConfiguration(AutoConfigurations.of(JdbcStoreAutoConfiguration.class))
            .withPropertyValues("agent.tools.store=jdbc", "agent.tools.artifacts.enabled=true");

    @RepeatedTest(3)
    void instancesThatStartTogetherCreateOneSchema() throws Exception {
        Together.run(6, () -> database.stores(database.pool(1), Duration.ofSeconds(30)));

        assertThat(database.count("agent_tools_schema")).isOne();
        assertThat(database.count("agent_tools_lock")).isEqualTo(2);
    }

    @Test
    void byDefaultOnlyAnEmbeddedDatabaseGetsTheTables() {
        withoutDataSource.withBean(DataSource.class, () -> database.pool(1)).run(context -> {
            if (TestDatabase.PORT == null) {
                assertThat(context).getBean(ArtifactStore.class).isInstanceOf(JdbcArtifactStore.class);
            } else {
                assertThat(mistake(context)).contains("does not have the tables");
            }
        });
    }

    @Test
    void missingSchemaStopsEvenALazyStartUp() {
        database.application()
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withPropertyValues("agent.tools.jdbc.initialize-schema=never")
                .run(context -> assertThat(mistake(context))
                        .startsWith("agent.tools.jdbc.initialize-schema")
                        .contains("always", SCRIPT, UPGRADE));
    }

    @Test
    void laterSchemaIsAcceptedOnlyIfItJustAdds() {
        database.instance();
        database.execute("ALTER TABLE agent_tools_approval ADD COLUMN later VARCHAR");
        database.execute("INSERT INTO agent_tools_migration (version) VALUES (3)");
        database.application().run(context -> assertThat(context).hasNotFailed());

        database.execute("UPDATE agent_tools_schema SET version = 3");
        database.application().run(context -> assertThat(mistake(context)).contains("version 3", "Upgrade"));
    }

    @Test
    void versionOneIsUpgradedOnlyIfThatIsWanted() throws Exception {
        new ResourceDatabasePopulator(new ClassPathResource(SCRIPT)).execute(database.pool(1));
        database.application()
                .withPropertyValues("agent.tools.jdbc.initialize-schema=never")
                .run(context -> assertThat(mistake(context))
                        .contains("have version 1", UPGRADE)
                        .doesNotContain(SCRIPT));

        Together.run(4, () -> database.stores(database.pool(1), Duration.ofSeconds(30)));

        assertThat(database.count("agent_tools_migration WHERE version = 2")).isOne();
        // An instance of version 1 reads this at start-up, and so can still be restarted.
        assertThat(database.count("agent_tools_schema WHERE version > 1")).isZero();
    }

    @Test
    void schemaIsCheckedAfterTheApplicationsMigrations() {
        database.application()
                .withConfiguration(AutoConfigurations.of(DataSourceInitializationAutoConfiguration.class))
                .withPropertyValues(
                        "agent.tools.jdbc.initialize-schema=never",
                        "spring.sql.init.mode=always",
                        "spring.sql.init.schema-locations=classpath:" + SCRIPT + ",classpath:" + UPGRADE)
                .run(context -> assertThat(context).hasSingleBean(JdbcStores.class));
    }

    @Test
    void tablesGoIntoTheSchemaOfAPoolWithoutAutocommit() {
        assumeTrue(TestDatabase.PORT != null, "Only PostgreSQL rolls back the choice of a schema");
        HikariDataSource pool = database.pool(1);
        pool.setJdbcUrl(database.url().replace(database.name, "public"));
        pool.setSchema(database.name);
        pool.setAutoCommit(false);

        database.stores(pool, Duration.ofSeconds(30));

        assertThat(database.count(database.name + ".agent_tools_schema")).isOne();
    }

    @Test
    void databaseThatRefusesStopsStartUp() {
        database.instance();
        database.application()
                .withPropertyValues("spring.datasource.password=wrong")
                .run(context -> assertThat(mistake(context)).contains("Check that the database is up"));
    }

    @Test
    void missingPartsStopStartUpWithTheFix() {
        withoutDataSource.run(context -> assertThat(mistake(context)).contains("has none", "spring.datasource.url"));
        withoutDataSource
                .withClassLoader(new FilteredClassLoader("org.springframework.jdbc"))
                .run(context -> assertThat(mistake(context)).contains("Spring JDBC", "spring-boot-starter-jdbc"));
        database.application()
                .withPropertyValues("agent.tools.jdbc.timeout=0")
                .run(context -> assertThat(mistake(context)).startsWith("agent.tools.jdbc.timeout"));
    }

    @Test
    void ofSeveralDataSourcesTheNamedOneIsUsed() {
        ApplicationContextRunner several = withoutDataSource
                .withPropertyValues("agent.tools.jdbc.initialize-schema=always", "agent.tools.jdbc.timeout=none")
                .withBean("orders", DataSource.class, HikariDataSource::new)
                .withBean("reports", DataSource.class, HikariDataSource::new);

        several.run(context -> assertThat(mistake(context)).contains("@Primary", "agentToolsDataSource"));
        several.withBean("agentToolsDataSource", DataSource.class, () -> database.pool(1))
                .run(context -> assertThat(database.count("agent_tools_schema")).isOne());
    }

    @Test
    void localStoreLeavesTheDatabaseAlone() {
        database.application()
                .withPropertyValues("agent.tools.store=local", "agent.tools.artifacts.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean(JdbcStores.class));
    }

    @Test
    void nativeImageHasTheScript() {
        RuntimeHints hints = new RuntimeHints();
        new JdbcStoreHints().registerHints(hints, getClass().getClassLoader());

        assertThat(RuntimeHintsPredicates.resource().forResource(SCRIPT)).accepts(hints);
        assertThat(RuntimeHintsPredicates.resource().forResource(UPGRADE)).accepts(hints);
    }
}
