package dev.agenttools.internal.method;

import dev.agenttools.AgentTool;
import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolSource;
import dev.agenttools.internal.schema.Javadocs;
import java.lang.reflect.Method;
import java.time.Duration;

/** Turns an {@link AgentTool} into a definition. An attribute at its default stays unset, so that it inherits. */
final class AgentToolReader {

    private AgentToolReader() {}

    static ToolDefinition.Builder read(AgentTool tool, Method method) {
        ToolDefinition.Builder builder = ToolDefinition.builder(tool.name().isEmpty() ? method.getName() : tool.name())
                .source(ToolSource.METHOD)
                .description(tool.description().isBlank() ? Javadocs.of(method).orElse("") : tool.description())
                .category(tool.category());
        if (!tool.timeout().isBlank()) {
            builder.timeout(duration(method, "timeout", tool.timeout()));
        }
        if (tool.readOnly()) {
            builder.readOnly(true);
        }
        if (tool.idempotent()) {
            builder.idempotent(true);
        }
        if (tool.maxAttempts() != 0) {
            builder.maxAttempts(tool.maxAttempts());
        }
        if (!tool.cacheTtl().isBlank()) {
            builder.cacheTtl(duration(method, "cacheTtl", tool.cacheTtl()));
        }
        if (tool.requiresConfirmation()) {
            builder.requiresConfirmation(true);
        }
        if (!tool.confirmWhen().isBlank()) {
            builder.confirmWhen(tool.confirmWhen());
        }
        if (tool.permissions().length > 0) {
            builder.permissions(tool.permissions());
        }
        if (!tool.onTimeout().isBlank()) {
            builder.onTimeout(tool.onTimeout());
        }
        if (!tool.onError().isBlank()) {
            builder.onError(tool.onError());
        }
        return builder;
    }

    private static Duration duration(Method method, String attribute, String text) {
        try {
            return ToolConfig.parseDuration(text);
        } catch (IllegalArgumentException ex) {
            throw new InvalidToolException(
                    method, "Its '" + attribute + "' cannot be read.", String.valueOf(ex.getMessage()));
        }
    }
}
