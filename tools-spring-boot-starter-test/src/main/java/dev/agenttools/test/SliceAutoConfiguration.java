package dev.agenttools.test;

import dev.agenttools.InvalidToolException;
import dev.agenttools.internal.journal.JournalStore;
import dev.agenttools.internal.journal.LocalJournalStore;
import dev.agenttools.internal.security.MethodSecurity;
import java.lang.reflect.Method;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.security.authorization.AuthorizationProxyFactory;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.util.ReflectionUtils;

/** What a slice needs in place of the application's own configuration. It comes first, to name the package in time. */
@AutoConfiguration
@AutoConfigureOrder(Ordered.HIGHEST_PRECEDENCE)
@Import({ApplicationPackage.class, AbsentTools.class})
final class SliceAutoConfiguration {

    /** Lets {@code once-per} and {@code atomic} tools start without a database. */
    @Bean
    @ConditionalOnProperty(name = "agent.tools.store", havingValue = "local")
    JournalStore agentToolsSliceJournalStore() {
        return new LocalJournalStore(JournalStore.Reach.STAND_IN);
    }

    /** Steps back if the test has brought a configuration of method security. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(EnableMethodSecurity.class)
    @ConditionalOnMissingBean(AuthorizationProxyFactory.class)
    @EnableMethodSecurity(securedEnabled = true, jsr250Enabled = true)
    static class MethodSecurityConfiguration {}

    /** A module of tools may have the annotations and leave their enforcement to the application. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(AuthorizationProxyFactory.class)
    @ConditionalOnMissingClass(
            "org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity")
    static class UnenforcedSecurityCheck implements BeanPostProcessor {

        @Override
        public Object postProcessBeforeInitialization(Object bean, String name) {
            for (Method method : ReflectionUtils.getAllDeclaredMethods(bean.getClass())) {
                if (MethodSecurity.isDeclared(bean.getClass(), method)) {
                    throw new InvalidToolException(
                            "bean '" + name + "'",
                            "The slice cannot apply its method security, so a test would pass for any user.",
                            "Add org.springframework.security:spring-security-config to the test dependencies.");
                }
            }
            return bean;
        }
    }
}
