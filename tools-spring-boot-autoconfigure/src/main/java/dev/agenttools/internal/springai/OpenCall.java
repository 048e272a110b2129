package dev.agenttools.internal.springai;

import dev.agenttools.ToolCall;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A call that has not run yet.
 *
 * @param response the error that has kept it from running, or null if it is new
 */
record OpenCall(ToolCall call, @Nullable String response) {

    private static final Pattern APPROVAL = Pattern.compile("\"approval_id\":\"([^\"]+)\"");

    /** The approval that it waits for. */
    Optional<String> approvalId() {
        return Optional.ofNullable(response)
                .map(APPROVAL::matcher)
                .filter(Matcher::find)
                .map(found -> found.group(1));
    }

    /** Whether it was skipped because that call was waiting. */
    boolean isBehind(OpenCall waiting) {
        return response != null
                && response.contains(
                        "the earlier call of tool " + waiting.call().name() + " ")
                && waiting.approvalId().isPresent();
    }
}
