package dev.agenttools.internal.springai;

import dev.agenttools.springai.ToolLoop;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.prompt.ChatOptions;

/** What a {@link ToolLoop} was built with. */
public record LoopSettings(
        ChatModel model,
        ChatOptions.@Nullable Builder<?> options,
        int maxTurns,
        int maxRepeatedFailures,
        List<ToolLoop.Listener> listeners) {}
