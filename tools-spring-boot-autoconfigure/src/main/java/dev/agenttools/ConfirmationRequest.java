package dev.agenttools;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call that a {@link ConfirmationHandler} is asked about.
 *
 * @param toolName the tool
 * @param description what the tool does, as a model is told
 * @param arguments the values that the tool will get, by key, with defaults filled in. They are <b>not redacted</b>,
 *     and must not be changed.
 * @param context who the call is for
 * @param callId the id of the {@link ToolCall}, or empty
 * @param reason why the call needs confirmation, in a sentence for whoever is asked
 */
public record ConfirmationRequest(
        String toolName,
        String description,
        Map<String, @Nullable Object> arguments,
        ToolExecutionContext context,
        String callId,
        String reason) {

    /** Leaves out the arguments, which do not belong in a log. */
    @Override
    public String toString() {
        return "ConfirmationRequest[tool=" + toolName + "]";
    }
}
