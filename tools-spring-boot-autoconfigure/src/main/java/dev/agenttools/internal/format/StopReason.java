package dev.agenttools.internal.format;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** What a provider's finish reason or status means for a model's turn. Every route reads it through this table. */
public enum StopReason {

    /** The turn is whole. So is one with a reason that we do not know. */
    FINISHED(""),

    /** A limit or a filter ended the turn, so its last call may lack arguments although its JSON is closed. */
    CUT_OFF("length max_tokens model_context_window_exceeded incomplete refusal content_filter"
            + " safety recitation blocklist prohibited_content spii language image_safety"),

    /** The model goes on when its turn is sent back. */
    PAUSED("pause_turn"),

    /** The provider is still working on the turn. */
    PENDING("queued in_progress"),

    /** The provider gave up on the turn, which is therefore no answer, and whose calls must not run. */
    FAILED("failed cancelled malformed_function_call unexpected_tool_call too_many_tool_calls"
            + " missing_thought_signature malformed_response");

    private final String reasons;

    StopReason(String reasons) {
        this.reasons = reasons;
    }

    public static StopReason of(@Nullable String reason) {
        String word = reason == null ? "" : reason.toLowerCase(Locale.ROOT);
        return Arrays.stream(values())
                .filter(kind -> List.of(kind.reasons.split(" ", -1)).contains(word))
                .findFirst()
                .orElse(FINISHED);
    }

    /** Like {@link #of}, but throws unless the turn is over. */
    public static StopReason ofEndedTurn(String reason) {
        StopReason stop = of(reason);
        Assert.state(
                stop.endsTurn(),
                () -> "The model's turn ended as " + reason + ", so it is no answer, and none of its calls ran.");
        return stop;
    }

    /** Whether the turn is over, so that its text is an answer and its calls may run. */
    public boolean endsTurn() {
        return this == FINISHED || this == CUT_OFF;
    }
}
