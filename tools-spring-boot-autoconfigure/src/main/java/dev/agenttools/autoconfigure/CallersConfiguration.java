package dev.agenttools.autoconfigure;

import dev.agenttools.ToolContextResolver;
import dev.agenttools.internal.registry.Callers;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.LazyInitializationExcludeFilter;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;
import reactor.core.publisher.Hooks;

/** Wires what finds out who a call is for. */
@Configuration(proxyBeanMethods = false)
final class CallersConfiguration {

    /** A bean of this name gives Hibernate's tenant. It is not asked for by type, which may fail to load. */
    static final String HIBERNATE_TENANTS = "agentToolsHibernateTenants";

    @Bean
    @SuppressWarnings("unchecked")
    Callers agentToolsCallers(ObjectProvider<ToolContextResolver> resolvers, BeanFactory beans) {
        return new Callers(
                SingletonSupplier.of(() -> resolvers.orderedStream().toList())::obtain,
                beans.containsBean(HIBERNATE_TENANTS)
                        ? (Supplier<@Nullable Object>) beans.getBean(HIBERNATE_TENANTS)
                        : () -> null);
    }

    /** A blocking call or a future can learn the user of a WebFlux request in no other way. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @ConditionalOnClass(name = "org.springframework.security.core.context.ReactiveSecurityContextHolder")
    static final class ReactiveUserConfiguration {

        ReactiveUserConfiguration(Environment environment) {
            if (!environment.containsProperty("spring.reactor.context-propagation")) {
                Hooks.enableAutomaticContextPropagation();
            }
        }

        @Bean
        static LazyInitializationExcludeFilter agentToolsEagerPropagation() {
            return LazyInitializationExcludeFilter.forBeanTypes(ReactiveUserConfiguration.class);
        }
    }
}
