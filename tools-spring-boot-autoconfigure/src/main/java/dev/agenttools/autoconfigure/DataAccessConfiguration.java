package dev.agenttools.autoconfigure;

import dev.agenttools.internal.jpa.HibernateTenants;
import dev.agenttools.internal.jpa.SessionGuard;
import dev.agenttools.internal.registry.Callers;
import dev.agenttools.internal.sql.DataSourcePostProcessor;
import dev.agenttools.internal.sql.PoolMetadataPostProcessor;
import jakarta.persistence.EntityManagerFactory;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.orm.jpa.EntityManagerHolder;

/** Fits attempts to the application's own use of JDBC and Hibernate. */
@Configuration(proxyBeanMethods = false)
final class DataAccessConfiguration {

    /** The name of the bean that supplies the guard for Hibernate's sessions, or null if it has nothing to do. */
    static final String SESSION_GUARD = "agentToolsSessionGuard";

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(DelegatingDataSource.class)
    @ConditionalOnBooleanProperty(name = "agent.tools.jdbc.cancel-statements", matchIfMissing = true)
    static final class StatementsConfiguration {

        @Bean
        static DataSourcePostProcessor agentToolsDataSourcePostProcessor() {
            return new DataSourcePostProcessor();
        }

        @Bean
        @ConditionalOnClass(name = "org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider")
        static BeanPostProcessor agentToolsPoolMetadataPostProcessor() {
            return new PoolMetadataPostProcessor();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({Session.class, EntityManagerHolder.class})
    static final class HibernateConfiguration {

        @Bean(CallersConfiguration.HIBERNATE_TENANTS)
        static HibernateTenants hibernateTenants(ConfigurableListableBeanFactory beans) {
            return new HibernateTenants(beans);
        }

        /** It is created at the first call, since an entity listener may need a tool's bean. */
        @Bean(SESSION_GUARD)
        @Lazy
        @Nullable
        SessionGuard sessionGuard(
                ObjectProvider<EntityManagerFactory> factories, Callers callers, ApplicationContext context) {
            boolean openInView = context.getEnvironment().getProperty("spring.jpa.open-in-view", Boolean.class, true)
                    && context.containsBean("servletContext");
            EntityManagerFactory factory = factories.getIfUnique();
            return factory != null && SessionGuard.supports(factory)
                    ? new SessionGuard(factory, openInView, callers::threadTenant)
                    : null;
        }
    }
}
