package dev.agenttools.internal.binding;

/**
 * What binding needs to know of a tool's effective settings.
 *
 * @param toolName the name that errors give
 * @param readOnly whether a placeholder such as {@code ""} for an optional value may be taken as absent
 * @param ignoreUnknown whether keys that the schema forbids are dropped, and not refused
 */
public record BindingRules(String toolName, boolean readOnly, boolean ignoreUnknown) {

    /** For text that is no call, such as a default. */
    public static final BindingRules STRICT = new BindingRules("", false, false);
}
