package dev.agenttools.internal.method;

import dev.agenttools.AgentTool;
import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolSource;
import dev.agenttools.internal.schema.Javadocs;
import dev.agenttools.internal.schema.KotlinSupport;
import dev.agenttools.internal.settings.Setting;
import dev.agenttools.internal.support.Definitions;
import java.lang.reflect.Method;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.util.Assert;

/** Turns an {@link AgentTool} into a definition. An attribute at its default stays unset, so that it inherits. */
final class AgentToolReader {

    private AgentToolReader() {}

    static ToolDefinition.Builder read(AgentTool tool, Method method) {
        ToolDefinition.Builder builder = ToolDefinition.builder(
                        tool.name().isEmpty() ? KotlinSupport.nameOf(method) : tool.name())
                .description(tool.description().isBlank() ? Javadocs.of(method).orElse("") : tool.description())
                .category(tool.category());
        if (tool.returnDirect()) {
            builder.returnDirect(true);
        }
        for (String entry : tool.settings()) {
            String[] parts = entry.split("[=:]", 2);
            set(method, "settings", () -> {
                Assert.isTrue(parts.length == 2, "Write '" + entry + "' as key=value, such as rate-limit=10/1m.");
                builder.setting(parts[0], parts[1].strip());
            });
        }
        MergedAnnotation.from(tool).filterDefaultValues().asMap().forEach((attribute, value) -> {
            Setting setting = Setting.forAttribute(attribute);
            if (setting != null && !value.toString().isBlank()) {
                set(method, attribute, () -> builder.setting(setting.key(), value));
            }
        });
        return Definitions.from(ToolSource.METHOD, builder);
    }

    private static void set(Method method, String attribute, Runnable setter) {
        try {
            setter.run();
        } catch (IllegalArgumentException ex) {
            throw new InvalidToolException(
                    method, "Its '" + attribute + "' cannot be read.", String.valueOf(ex.getMessage()));
        }
    }
}
