package dev.agenttools.internal.langchain4j;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.model.chat.request.ChatRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Our tools in one request to a model.
 *
 * @param overlapsByName whether each tool's calls overlap others
 * @param executor who provided the first of them, if that is known
 */
record ProvidedTools(
        Map<String, Boolean> overlapsByName, @Nullable ToolboxExecutor executor) {

    /** Each invocation gets specifications of its own, and holds its executor for as long as it lasts. */
    private static final Cache<ToolSpecification, ToolboxExecutor> EXECUTORS =
            Caffeine.newBuilder().weakKeys().weakValues().build();

    static void register(ToolSpecification tool, ToolboxExecutor executor) {
        EXECUTORS.put(tool, executor);
    }

    static ProvidedTools in(ChatRequest request) {
        Map<String, Boolean> overlapsByName = new HashMap<>();
        ToolboxExecutor executor = null;
        for (ToolSpecification tool :
                Objects.requireNonNullElse(request.toolSpecifications(), List.<ToolSpecification>of())) {
            if (tool.metadata().get(ToolSpecifications.OVERLAPS) instanceof Boolean overlaps) {
                overlapsByName.put(tool.name(), overlaps);
                executor = executor != null ? executor : EXECUTORS.getIfPresent(tool);
            }
        }
        return new ProvidedTools(overlapsByName, executor);
    }
}
