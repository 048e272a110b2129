package dev.agenttools.test;

import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Tells auto-configuration where the application's classes are, as {@code @SpringBootApplication} would. */
final class ApplicationPackage implements ImportBeanDefinitionRegistrar {

    /** The bootstrapper passes the package in this property. */
    static final String PROPERTY = "agent-tool-test.application-package";

    private final Environment environment;

    ApplicationPackage(Environment environment) {
        this.environment = environment;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        AutoConfigurationPackages.register(registry, environment.getRequiredProperty(PROPERTY));
    }
}
