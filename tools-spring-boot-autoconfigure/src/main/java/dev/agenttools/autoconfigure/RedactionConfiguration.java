package dev.agenttools.autoconfigure;

import dev.agenttools.ToolConfig;
import dev.agenttools.redaction.Redactor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Declares the secret scanner. */
@Configuration(proxyBeanMethods = false)
final class RedactionConfiguration {

    @Bean
    Redactor agentToolsRedactor(ToolConfig config) {
        return config.redaction().enabled() ? Redactor.standard() : Redactor.none();
    }
}
