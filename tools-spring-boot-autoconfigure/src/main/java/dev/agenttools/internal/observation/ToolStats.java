package dev.agenttools.internal.observation;

import dev.agenttools.ToolCallEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts one tool's calls since it was registered. It keeps nothing of who called or with what. */
public final class ToolStats {

    private static final int RECENT = 10;

    private final Deque<Outcome> recent = new ArrayDeque<>(0);
    private final Map<String, Long> errors = new HashMap<>();
    private long calls;
    private long retries;
    private long cacheHits;
    private double totalNanos;
    private long maxNanos;

    synchronized void record(ToolCallEvent call, Instant at) {
        calls++;
        retries += Math.max(0, call.attempts() - 1);
        cacheHits += call.cached() ? 1 : 0;
        totalNanos += (double) call.duration().toNanos();
        maxNanos = Math.max(maxNanos, call.duration().toNanos());
        if (call.error().isPresent()) {
            errors.merge(call.outcome(), 1L, Long::sum);
        }
        if (recent.size() == RECENT) {
            recent.removeLast();
        }
        recent.addFirst(new Outcome(at, call.outcome(), call.attempts(), call.duration()));
    }

    /** The figures at one moment. */
    public synchronized Snapshot snapshot() {
        return new Snapshot(
                calls,
                new TreeMap<>(errors),
                retries,
                cacheHits,
                Duration.ofNanos(calls == 0 ? 0 : Math.round(totalNanos / (double) calls)),
                Duration.ofNanos(maxNanos),
                List.copyOf(recent));
    }

    /**
     * The figures at one moment.
     *
     * @param errors the number of failures for each code
     * @param recent the last calls, the newest first
     */
    public record Snapshot(
            long calls,
            Map<String, Long> errors,
            long retries,
            long cacheHits,
            Duration mean,
            Duration max,
            List<Outcome> recent) {}

    /** How one call ended. */
    public record Outcome(Instant at, String outcome, int attempts, Duration duration) {}
}
