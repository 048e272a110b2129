package dev.agenttools.internal.jpa;

import com.zaxxer.hikari.HikariDataSource;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hibernate.annotations.Filter;
import org.hibernate.annotations.FilterDef;
import org.hibernate.annotations.ParamDef;
import org.hibernate.annotations.TenantId;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.ApplicationContextFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.persistence.autoconfigure.EntityScan;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.boot.web.context.servlet.AnnotationConfigServletWebApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockServletContext;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor;
import org.springframework.web.context.request.ServletWebRequest;
import org.springframework.web.context.request.WebRequest;

/** A small application with Hibernate on H2, two tenants and a pool of two, on Boot's defaults otherwise. */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration({
    AgentToolsAutoConfiguration.class,
    DataSourceAutoConfiguration.class,
    HibernateJpaAutoConfiguration.class,
    JdbcTemplateAutoConfiguration.class,
    TransactionAutoConfiguration.class
})
@EntityScan(basePackageClasses = Shop.class)
class Shop {

    /** Nobody has registered this for propagation. */
    static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    static ConfigurableApplicationContext start(Class<?>... beans) {
        return new SpringApplicationBuilder(Shop.class)
                .sources(beans)
                .web(WebApplicationType.SERVLET)
                .contextFactory(ApplicationContextFactory.of(() -> {
                    AnnotationConfigServletWebApplicationContext context =
                            new AnnotationConfigServletWebApplicationContext();
                    context.setServletContext(new MockServletContext());
                    return context;
                }))
                .bannerMode(Banner.Mode.OFF)
                .properties(
                        "spring.datasource.hikari.maximum-pool-size=2",
                        "spring.datasource.hikari.connection-timeout=3000",
                        "spring.jpa.properties.hibernate.generate_statistics=true")
                .run();
    }

    /** Runs an action as a request does under open-in-view. */
    static <T> T inRequest(ApplicationContext context, Function<EntityManager, T> action) {
        OpenEntityManagerInViewInterceptor openInView = new OpenEntityManagerInViewInterceptor();
        openInView.setBeanFactory(context);
        WebRequest request = new ServletWebRequest(new MockHttpServletRequest());
        openInView.preHandle(request);
        try {
            return action.apply(context.getBean(EntityManager.class));
        } finally {
            openInView.afterCompletion(request, null);
        }
    }

    static <T> T asTenant(String tenant, Supplier<T> action) {
        TENANT.set(tenant);
        try {
            return action.get();
        } finally {
            TENANT.remove();
        }
    }

    static int connectionsInUse(ApplicationContext context) {
        return context.getBean(HikariDataSource.class).getHikariPoolMXBean().getActiveConnections();
    }

    @Bean
    CurrentTenantIdentifierResolver<String> tenants() {
        return new CurrentTenantIdentifierResolver<>() {
            @Override
            public String resolveCurrentTenantIdentifier() {
                return Objects.requireNonNullElse(TENANT.get(), "north");
            }

            @Override
            public boolean validateExistingCurrentSessions() {
                return true;
            }
        };
    }

    @Bean
    SmartInitializingSingleton data(EntityManagerFactory factory) {
        return () -> {
            factory.runInTransaction(manager -> add(manager, 1, "Ada"));
            asTenant("south", () -> factory.callInTransaction(manager -> add(manager, 2, "Bo")));
        };
    }

    private static Customer add(EntityManager manager, long id, String name) {
        Customer customer = new Customer();
        customer.id = id;
        customer.name = name;
        customer.tags.add("vip");
        Invoice invoice = new Invoice();
        invoice.id = id;
        invoice.customer = customer;
        manager.persist(customer);
        manager.persist(invoice);
        return customer;
    }

    @Entity(name = "Customer")
    @FilterDef(name = "named", parameters = @ParamDef(name = "name", type = String.class))
    @Filter(name = "named", condition = "name = :name")
    public static class Customer {
        @Id
        private long id;

        @TenantId
        private String tenant;

        @Version
        private int version;

        private String name;

        @ElementCollection
        private List<String> tags = new ArrayList<>();

        public String getName() {
            return name;
        }

        public void setName(String name) {
            this.name = name;
        }

        public List<String> getTags() {
            return tags;
        }
    }

    @Entity(name = "Invoice")
    public static class Invoice {
        @Id
        private long id;

        @ManyToOne(fetch = FetchType.LAZY)
        private Customer customer;

        public Customer getCustomer() {
            return customer;
        }
    }
}
