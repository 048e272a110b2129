package dev.agenttools.springai;

import dev.agenttools.ToolExecutionContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.util.Assert;

/** Carries our context inside Spring AI's {@link ToolContext}, and the rest of that one inside ours. */
final class ToolContexts {

    static final String KEY = ToolExecutionContext.class.getName();

    private static final ToolContext NONE = new ToolContext(Map.of());

    private ToolContexts() {}

    /** The context among a request's entries, under whichever key, else the fallback. */
    static ToolExecutionContext find(Map<String, Object> entries, ToolExecutionContext fallback) {
        List<ToolExecutionContext> found = entries.values().stream()
                .filter(ToolExecutionContext.class::isInstance)
                .map(ToolExecutionContext.class::cast)
                .distinct()
                .toList();
        Assert.state(
                found.size() <= 1,
                "The tool context holds several ToolExecutionContexts, so it is unclear who the call is for. "
                        + "Pass each with SpringAiTools.toolContext(context), where the request's replaces the default.");
        return found.isEmpty() ? fallback : found.get(0);
    }

    /** Adds a request's other entries to a context. Ours stays out, since an MCP callback sends on what it gets. */
    static ToolExecutionContext withEntries(ToolExecutionContext context, Map<String, Object> entries) {
        Map<String, Object> others = new LinkedHashMap<>(entries);
        others.values().removeIf(ToolExecutionContext.class::isInstance);
        return others.isEmpty()
                ? context
                : context.toBuilder().attribute(new ToolContext(others)).build();
    }

    /** What a tool that was written for Spring AI gets. */
    static ToolContext applicationsPart(ToolExecutionContext context) {
        ToolContext part = context.get(ToolContext.class);
        return part != null ? part : NONE;
    }
}
