package dev.agenttools.autoconfigure;

import dev.agenttools.ToolRegistry;
import dev.agenttools.internal.binding.ArgumentBinders;
import dev.agenttools.internal.method.MethodConvention;
import dev.agenttools.internal.method.MethodTools;
import dev.agenttools.internal.method.SecuredCallAdvisor;
import dev.agenttools.internal.method.ToolAdvisor;
import dev.agenttools.internal.method.ToolDiscovery;
import dev.agenttools.internal.method.ToolMethodScanner;
import dev.agenttools.internal.registry.Services;
import dev.agenttools.internal.registry.ToolCatalog;
import dev.agenttools.internal.registry.ToolFactory;
import dev.agenttools.internal.settings.SettingsResolver;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.function.SingletonSupplier;

/** Wires the discovery of tool methods and the advice around them. */
@Configuration(proxyBeanMethods = false)
@Import(MethodToolsConfiguration.AutoProxyRegistrar.class)
final class MethodToolsConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ToolMethodScanner agentToolsMethodScanner(
            Environment environment,
            ObjectProvider<MethodConvention> conventions,
            ConfigurableListableBeanFactory beans) {
        return new ToolMethodScanner(
                proxiesClasses(environment), conventions.orderedStream().toList(), beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ToolAdvisor agentToolsAdvisor(
            ToolMethodScanner scanner, ObjectProvider<MethodTools> tools, ObjectProvider<Services> services) {
        return new ToolAdvisor(
                scanner,
                SingletonSupplier.of(tools::getObject)::obtain,
                SingletonSupplier.of(services::getObject)::obtain);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = "org.springframework.security.access.prepost.PreAuthorize")
    static SecuredCallAdvisor agentToolsSecuredCallAdvisor(
            ToolMethodScanner scanner, ObjectProvider<MethodTools> tools, ObjectProvider<Services> services) {
        return new SecuredCallAdvisor(scanner, SingletonSupplier.of(tools::getObject)::obtain, services::getObject);
    }

    @Bean
    MethodTools agentToolsMethodTools(
            ToolFactory factory, ArgumentBinders binders, ObjectProvider<ToolRegistry> registry, BeanFactory beans) {
        return new MethodTools(factory, binders, registry::getObject, beans);
    }

    @Bean
    ToolDiscovery agentToolsDiscovery(
            ConfigurableListableBeanFactory beans,
            ToolMethodScanner scanner,
            MethodTools methods,
            ToolFactory factory,
            ToolCatalog catalog,
            SettingsResolver settings) {
        return new ToolDiscovery(beans, scanner, methods, factory, catalog, settings);
    }

    private static boolean proxiesClasses(Environment environment) {
        return environment.getProperty("spring.aop.proxy-target-class", Boolean.class, true);
    }

    /** Makes sure that advisors are applied, even where Boot's own AOP auto-configuration is off. */
    static final class AutoProxyRegistrar implements ImportBeanDefinitionRegistrar {

        private final Environment environment;

        AutoProxyRegistrar(Environment environment) {
            this.environment = environment;
        }

        @Override
        public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
            AopConfigUtils.registerAutoProxyCreatorIfNecessary(registry);
            if (proxiesClasses(environment)) {
                AopConfigUtils.forceAutoProxyCreatorToUseClassProxying(registry);
            }
        }
    }
}
