package dev.agenttools.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Explains to an application that injects Spring AI's provider of MCP tools where that bean has gone. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class McpProviderFailureAnalyzer extends AbstractFailureAnalyzer<NoSuchBeanDefinitionException> {

    private final @Nullable BeanFactory beans;

    McpProviderFailureAnalyzer(@Nullable BeanFactory beans) {
        this.beans = beans;
    }

    @Override
    protected @Nullable FailureAnalysis analyze(Throwable rootFailure, NoSuchBeanDefinitionException cause) {
        Class<?> missing = cause.getBeanType();
        if (missing == null
                || !missing.getName().endsWith("ToolCallbackProvider")
                || beans == null
                || !beans.containsBean("agentToolsMcpImporter")) {
            return null;
        }
        return new FailureAnalysis(
                "There is no " + missing.getSimpleName() + " bean, because Agent Tools imports the MCP servers' tools "
                        + "and turns off the provider that would offer them without any guard.",
                "Inject the ToolRegistry and use SpringAiTools.callbacks(registry), or set "
                        + "agent.tools.mcp.client.enabled to false.",
                cause);
    }
}
