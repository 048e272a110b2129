package dev.agenttools;

import java.time.Duration;
import java.util.Optional;

/**
 * Published once for each finished call, whether it came through a {@link Toolbox} or was a direct Java call. It holds
 * no arguments and no result. A listener that throws does not change the call's result.
 *
 * @param toolName the tool; for a name that is no tool's, that name redacted, shortened and on one line
 * @param callId the id of the {@link ToolCall}, made safe in the same way, or empty
 * @param context who the call was for
 * @param error why the call failed, or empty for a success
 * @param attempts how often the tool was started
 * @param duration how long the whole call took
 * @param cached whether the result came from the cache
 * @param approvedBy who confirmed the call, if it needed that
 */
public record ToolCallEvent(
        String toolName,
        String callId,
        ToolExecutionContext context,
        Optional<ToolErrorCode> error,
        int attempts,
        Duration duration,
        boolean cached,
        Optional<String> approvedBy) {

    /** {@code success}, or the error's code such as {@code timeout_error}. */
    public String outcome() {
        return error.map(ToolErrorCode::text).orElse("success");
    }
}
