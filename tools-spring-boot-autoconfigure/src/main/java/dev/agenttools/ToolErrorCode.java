package dev.agenttools;

import java.util.Locale;

/** Why a call failed. */
public enum ToolErrorCode {
    /** The toolbox has no tool of that name. */
    UNKNOWN_TOOL,
    /** The arguments have no single valid reading. */
    INVALID_ARGUMENTS,
    /** The caller may not run the tool. */
    PERMISSION_DENIED,
    /** The call waits for an approval, after which it must be made again. */
    CONFIRMATION_REQUIRED,
    /** The call was not confirmed. */
    CONFIRMATION_DENIED,
    /** The caller has used up the tool's rate limit. */
    RATE_LIMITED,
    /** The timeout or the context's deadline ran out. */
    TIMEOUT_ERROR,
    /** The caller gave up. */
    CANCELLED,
    /** Something that the call needs is down, or the application is stopping. */
    UNAVAILABLE,
    /** The tool failed, or its result could not be written. */
    EXECUTION_ERROR,

    /** An earlier write of the same batch waits for approval, was not confirmed, or may still be running. */
    SKIPPED,

    /** The same write is already done, with other values in its remaining arguments or for a Java caller. */
    CONFLICT,

    /** The same write was started earlier, and nobody knows whether it took effect. See {@link ToolJournal#resolve}. */
    OUTCOME_UNKNOWN;

    private final String text = name().toLowerCase(Locale.ROOT);

    /** The code as a model reads it, such as {@code timeout_error}. */
    public String text() {
        return text;
    }
}
