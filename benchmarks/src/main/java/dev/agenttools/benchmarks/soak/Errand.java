package dev.agenttools.benchmarks.soak;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolError;
import dev.agenttools.ToolResult;
import dev.agenttools.benchmarks.soak.Job.Behaviour;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job for a tool, and what may come of it.
 *
 * @param mayBeSkipped whether it is a write behind one of its batch that has timed out
 */
record Errand(String tool, Job job, boolean mayBeSkipped) {

    /** Three attempts and the reading of a result take a tenth of this; the rest allows for a busy machine. */
    static final Duration PATIENCE = Duration.ofSeconds(3);

    ToolCall call() {
        return new ToolCall(job.label(), tool, job.arguments());
    }

    /**
     * Checks the result.
     *
     * @param disturbed whether the caller was interrupted, or cancelled the call
     */
    void judge(ToolResult result, boolean disturbed, Ledger ledger) {
        String content = result.content();
        List<Object> evidence = List.of(
                this, result.attempts(), result.duration(), content.substring(0, Math.min(300, content.length())));
        ledger.check(result.callId().equals(job.label()), "a result has its call's id", evidence);
        ledger.check(!content.contains(SoakTools.SECRET), "a result holds no secret", evidence);
        ledger.check(content.length() <= 16_000, "a result is within the limit", evidence);
        ledger.check(result.duration().compareTo(PATIENCE) < 0, "a result is on time", evidence);
        ledger.check(
                isRight(result.error().orElse(null), content, result.duration(), disturbed),
                "a result is the right one",
                evidence);
    }

    boolean isRight(@Nullable ToolError error, String content, Duration took, boolean disturbed) {
        Behaviour behaviour = job.behaviour();
        if (error == null) {
            return content.contains(job.label())
                    && behaviour != Behaviour.FAIL
                    && behaviour != Behaviour.REFUSE
                    && behaviour != Behaviour.HANG;
        }
        boolean late = took.toMillis() >= SoakTools.TIMEOUT_MILLIS;
        return switch (error.code()) {
            case TIMEOUT_ERROR -> late;
            case CANCELLED -> disturbed;
            case SKIPPED -> mayBeSkipped;
            case UNKNOWN_TOOL -> tool.startsWith("registered");
            case EXECUTION_ERROR ->
                behaviour == Behaviour.REFUSE
                        ? content.contains(job.label())
                        : behaviour == Behaviour.FAIL || (behaviour == Behaviour.FAIL_ONCE && !isRetried());
            default -> false;
        };
    }

    int mostRuns() {
        return tool.equals("write") || (tool.equals("nested") && job.millis() % 2 == 0) ? 1 : 3;
    }

    /** Whether the first run is sure to be followed by another. One that waited out its attempts may be the last. */
    private boolean isRetried() {
        return tool.equals("read") && job.millis() == 0;
    }
}
