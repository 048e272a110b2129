package dev.agenttools.autoconfigure;

import dev.agenttools.ArtifactStore;
import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import dev.agenttools.internal.approval.ApprovalStore;
import dev.agenttools.internal.jdbc.JdbcStoreHints;
import dev.agenttools.internal.jdbc.JdbcStores;
import dev.agenttools.internal.journal.JournalStore;
import dev.agenttools.internal.ledger.LedgerStore;
import dev.agenttools.internal.ratelimit.RateLimitStore;
import dev.agenttools.internal.redaction.Redactor;
import dev.agenttools.internal.springai.PausedRunStore;
import dev.agenttools.internal.switches.SwitchStore;
import java.time.Clock;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.util.ClassUtils;

/**
 * Shares artifacts, approvals and rate limits through the database. It does not back off when something is missing,
 * because each instance would then keep limits of its own.
 */
@AutoConfiguration(after = AgentToolsAutoConfiguration.class)
@Conditional(OnStore.Jdbc.class)
@ImportRuntimeHints(JdbcStoreHints.class)
public final class JdbcStoreAutoConfiguration {

    @Bean(initMethod = "start")
    @Lazy(false)
    @DependsOnDatabaseInitialization
    JdbcStores agentToolsJdbcStores(
            ApplicationContext context, ToolConfig config, Redactor redactor, ObjectProvider<Clock> clocks) {
        if (!ClassUtils.isPresent("org.springframework.jdbc.core.simple.JdbcClient", context.getClassLoader())) {
            throw new InvalidToolException(
                    JdbcStores.PLACE,
                    "The shared store needs Spring JDBC, which is not on the class path.",
                    "Add spring-boot-starter-jdbc and the driver of PostgreSQL or H2, or set it to local.");
        }
        return new JdbcStores(
                dataSource(context), config.jdbc(), clocks.getIfUnique(Clock::systemUTC), redactor::redact);
    }

    @Bean
    @ConditionalOnMissingBean
    @ConditionalOnBooleanProperty("agent.tools.artifacts.enabled")
    ArtifactStore agentToolsJdbcArtifactStore(JdbcStores stores) {
        return stores.artifacts();
    }

    @Bean
    @ConditionalOnMissingBean
    ApprovalStore agentToolsJdbcApprovalStore(JdbcStores stores) {
        return stores.approvals();
    }

    @Bean(destroyMethod = "")
    @Lazy(false)
    JournalStore agentToolsJdbcJournalStore(JdbcStores stores, ToolConfig config) {
        return stores.journal(config.journal());
    }

    @Bean
    @ConditionalOnMissingBean
    RateLimitStore agentToolsJdbcRateLimitStore(JdbcStores stores) {
        return stores.rateLimits();
    }

    @Bean
    PausedRunStore agentToolsJdbcPausedRunStore(JdbcStores stores) {
        return stores.pausedRuns();
    }

    @Bean
    @ConditionalOnMissingBean
    SwitchStore agentToolsJdbcSwitchStore(JdbcStores stores) {
        return stores.switches();
    }

    @Bean
    @ConditionalOnMissingBean
    LedgerStore agentToolsJdbcLedgerStore(JdbcStores stores) {
        return stores.ledger();
    }

    private static DataSource dataSource(ApplicationContext context) {
        if (context.containsBean(JdbcStores.DATA_SOURCE)) {
            return context.getBean(JdbcStores.DATA_SOURCE, DataSource.class);
        }
        ObjectProvider<DataSource> candidates = context.getBeanProvider(DataSource.class);
        return candidates.getIfUnique(() -> {
            throw candidates.stream().findAny().isEmpty()
                    ? new InvalidToolException(
                            JdbcStores.PLACE,
                            "The shared store needs a DataSource, and the application has none.",
                            "Add spring-boot-starter-jdbc and set spring.datasource.url, or set it to local.")
                    : new InvalidToolException(
                            JdbcStores.PLACE,
                            "The application has several DataSources, and none is primary.",
                            "Mark one @Primary, or name the shared store's " + JdbcStores.DATA_SOURCE + ".");
        });
    }
}
