package dev.agenttools.sample.desk;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolCallEvent;
import dev.agenttools.ToolResult;
import dev.agenttools.springai.ToolLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.util.StringUtils;

/** Records one conversation for the page, which may read it while the loop runs. */
final class Timeline implements ToolLoop.Listener {

    private final List<Step> steps = new ArrayList<>();
    private final List<Step.Call> batch = new ArrayList<>();
    private final Map<Key, Duration> starts = new HashMap<>();
    private int openCalls;
    private long batchStart;

    synchronized List<Step> steps() {
        return List.copyOf(steps);
    }

    synchronized void add(String speaker, @Nullable String text) {
        if (StringUtils.hasText(text)) {
            steps.add(new Step.Words(speaker, text));
        }
    }

    @Override
    public void onModelResponse(int turn, ChatResponse response) {
        response.getResults()
                .forEach(reply -> add("assistant", reply.getOutput().getText()));
    }

    @Override
    public synchronized void onToolCall(ToolCall call) {
        openCalls++;
        batchStart = System.nanoTime();
    }

    /** The loop reports results when their batch ends, so it is a call's own event that tells when it ran. */
    synchronized void onCallEnded(ToolCallEvent event) {
        Duration end = Duration.ofNanos(System.nanoTime() - batchStart);
        starts.put(new Key(event.callId(), event.duration()), end.minus(event.duration()));
    }

    @Override
    public synchronized void onToolResult(ToolCall call, ToolResult result) {
        Duration start = starts.getOrDefault(new Key(result.callId(), result.duration()), Duration.ZERO);
        batch.add(new Step.Call(
                call.name(),
                call.arguments(),
                result.outcome(),
                result.content(),
                result.attempts(),
                start.toMillis(),
                result.duration().toMillis()));
        if (--openCalls == 0) {
            steps.add(new Step.Batch(List.copyOf(batch)));
            batch.clear();
            starts.clear();
        }
    }

    /** An id is not enough, since some models repeat it or leave it out. */
    private record Key(String callId, Duration duration) {}
}
