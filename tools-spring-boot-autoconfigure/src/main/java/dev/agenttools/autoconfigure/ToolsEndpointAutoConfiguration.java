package dev.agenttools.autoconfigure;

import dev.agenttools.internal.actuate.ToolsEndpoint;
import dev.agenttools.internal.redaction.Redactor;
import dev.agenttools.internal.registry.Limits;
import dev.agenttools.internal.registry.ToolCatalog;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** Sets up the {@code tools} endpoint, where the actuator is present and exposes it. */
@AutoConfiguration(after = AgentToolsAutoConfiguration.class)
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnBean(ToolCatalog.class)
public final class ToolsEndpointAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    @ConditionalOnAvailableEndpoint
    ToolsEndpoint agentToolsEndpoint(ToolCatalog catalog, Redactor redactor, Limits limits) {
        return new ToolsEndpoint(catalog, redactor, limits);
    }
}
