package dev.agenttools.internal.springai;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.output.Encoding;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.ai.chat.model.ToolContext;

/** Carries our context inside Spring AI's {@link ToolContext}, and the rest of that one inside ours. */
public final class ToolContexts {

    public static final String KEY = ToolExecutionContext.class.getName();

    private static final ToolContext NONE = new ToolContext(Map.of());

    private ToolContexts() {}

    /** A request's entries without our context, since an MCP callback sends on whatever it gets. */
    static Map<String, Object> withoutExecutionContext(Map<String, Object> entries) {
        Map<String, Object> others = new LinkedHashMap<>(entries);
        others.values().removeIf(ToolExecutionContext.class::isInstance);
        return others;
    }

    /** Adds a request's other entries to a context, and that results go out as JSON. */
    static ToolExecutionContext withEntries(ToolExecutionContext context, Map<String, Object> entries) {
        Map<String, Object> others = withoutExecutionContext(entries);
        ToolExecutionContext.Builder builder = context.toBuilder().attribute(Encoding.class, Encoding.JSON);
        return (others.isEmpty() ? builder : builder.attribute(new Entries(others))).build();
    }

    /** What a tool that was written for Spring AI gets. */
    static ToolContext toSpringAi(ToolExecutionContext context) {
        Entries entries = context.get(Entries.class);
        return entries != null ? new ToolContext(entries.values()) : NONE;
    }

    /** Unlike a {@link ToolContext}, it equals another with the same entries, as the key of a cached result needs. */
    private record Entries(Map<String, Object> values) {}
}
