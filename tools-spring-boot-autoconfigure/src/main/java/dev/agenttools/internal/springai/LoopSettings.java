package dev.agenttools.internal.springai;

import dev.agenttools.springai.ToolLoop;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.Message;

/** What a {@link ToolLoop} was built with, apart from its model. */
public record LoopSettings(
        int maxTurns,
        int maxRepeatedFailures,
        List<ToolLoop.Listener> listeners,
        @Nullable StoredRuns pausedRuns,
        AbortFactory abort) {

    LoopSettings with(ToolLoop.Listener listener) {
        List<ToolLoop.Listener> all =
                Stream.concat(listeners.stream(), Stream.of(listener)).toList();
        return new LoopSettings(maxTurns, maxRepeatedFailures, all, pausedRuns, abort);
    }

    /** Creates the loop's exception, whose constructor is not public. */
    @FunctionalInterface
    public interface AbortFactory {

        ToolLoop.AbortedException create(String message, @Nullable Throwable cause, List<Message> messages);
    }
}
