package dev.agenttools.autoconfigure;

import dev.agenttools.InvalidToolException;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;

/**
 * Connects the registry to the MCP server and client. It comes before Spring AI's auto-configurations, whose conditions
 * read the defaults that it sets.
 */
@AutoConfiguration(
        after = AgentToolsAutoConfiguration.class,
        beforeName = {
            "org.springframework.ai.mcp.client.common.autoconfigure.McpToolCallbackAutoConfiguration",
            "org.springframework.ai.mcp.server.common.autoconfigure.McpServerAutoConfiguration",
            "org.springframework.ai.mcp.server.common.autoconfigure.ToolCallbackConverterAutoConfiguration",
            "org.springframework.ai.mcp.server.webmvc.autoconfigure.McpServerSseWebMvcAutoConfiguration",
            "org.springframework.ai.mcp.server.webmvc.autoconfigure.McpServerStreamableHttpWebMvcAutoConfiguration"
        })
@Import({McpServerConfiguration.class, McpClientConfiguration.class})
public final class McpToolsAutoConfiguration {

    @Bean
    @Conditional(OnExposedToolsCondition.class)
    @ConditionalOnMissingClass(McpServerConfiguration.STARTER)
    static BeanFactoryPostProcessor agentToolsMcpStarterCheck() {
        return beans -> {
            throw new InvalidToolException(
                    OnExposedToolsCondition.KEY,
                    "There is no MCP server to publish these tools.",
                    "Add the dependency org.springframework.ai:spring-ai-starter-mcp-server-webmvc.");
        };
    }
}
