package dev.agenttools.internal.springai;

import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.metadata.ToolMetadata;

/**
 * Learns whether Spring AI's manager would run a call, for which it has no API. The manager touches a callback only
 * once the call is within its limits, and this one then throws, before a call that never ran is observed.
 */
record CallLimitCheck(String name) implements ToolCallback, ToolDefinition {

    static ToolCallingChatOptions optionsFor(String name) {
        return ToolCallingChatOptions.builder()
                .toolCallbacks(new CallLimitCheck(name))
                .build();
    }

    @Override
    public ToolDefinition getToolDefinition() {
        return this;
    }

    @Override
    public String description() {
        return "";
    }

    @Override
    public String inputSchema() {
        return "{}";
    }

    @Override
    public ToolMetadata getToolMetadata() {
        throw new WithinLimitsSignal();
    }

    @Override
    public String call(String toolInput) {
        throw new WithinLimitsSignal();
    }

    /** The manager was about to run the call. */
    static final class WithinLimitsSignal extends RuntimeException {

        private static final long serialVersionUID = 1L;

        WithinLimitsSignal() {
            super(null, null, false, false);
        }
    }
}
