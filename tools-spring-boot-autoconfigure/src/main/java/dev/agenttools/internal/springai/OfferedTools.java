package dev.agenttools.internal.springai;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.ToolCallback;

/**
 * Our part of the tools that a request started with. A tool search passes on only what the model has found, so the
 * options of an exchange may show no trace of us.
 */
final class OfferedTools {

    /** The key in the advisors' context. */
    static final String KEY = OfferedTools.class.getName();

    /** A manager gets no advisors' context, but it gets the model's own call objects. */
    private static final Cache<ToolCall, BoundToolbox> BY_CALL =
            Caffeine.newBuilder().weakKeys().build();

    private final BoundToolbox first;
    private final List<ToolboxCallback> builtIn;

    OfferedTools(BoundToolbox first, List<ToolboxCallback> builtIn) {
        this.first = first;
        this.builtIn = builtIn;
    }

    /** A toolbox with the built-in tools alone, for a reply to an exchange that had none of our other tools. */
    static @Nullable BoundToolbox toolboxFor(ChatResponse reply) {
        BoundToolbox bound = BY_CALL.getIfPresent(
                ChatResponses.messageOf(reply).getToolCalls().get(0));
        return bound == null ? null : bound.narrowedTo(List.of());
    }

    BoundToolbox first() {
        return first;
    }

    void remember(ChatResponse reply) {
        reply.getResults().forEach(each -> each.getOutput().getToolCalls().forEach(call -> BY_CALL.put(call, first)));
    }

    /** Puts back the built-in tools that a search has hidden, since a cut result tells the model to call them. */
    ToolCallingChatOptions withBuiltIn(ToolCallingChatOptions options) {
        List<ToolCallback> shown = new ArrayList<>(Objects.requireNonNullElse(options.getToolCallbacks(), List.of()));
        Set<String> names =
                shown.stream().map(each -> each.getToolDefinition().name()).collect(Collectors.toSet());
        // Any other manager than ours would throw for a call to a tool that the search has not passed on.
        List<ToolboxCallback> hidden = builtIn.stream()
                .filter(ToolboxCallback::isKnownToManager)
                .filter(each -> !names.contains(each.getToolDefinition().name()))
                .toList();
        if (shown.isEmpty() || hidden.isEmpty()) {
            return options;
        }
        shown.addAll(hidden);
        return options.mutate().toolCallbacks(shown).build();
    }
}
