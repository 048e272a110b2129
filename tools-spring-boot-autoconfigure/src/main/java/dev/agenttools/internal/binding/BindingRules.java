package dev.agenttools.internal.binding;

/**
 * The settings of a tool that affect binding.
 *
 * @param toolName the name that errors give
 * @param readOnly whether a placeholder such as {@code ""} for an optional value may be taken as absent
 * @param ignoreUnknown whether keys that the schema forbids are dropped, and not refused
 */
public record BindingRules(String toolName, boolean readOnly, boolean ignoreUnknown) {

    /** The rules for text that is not a call, such as a declared default. */
    public static final BindingRules STRICT = new BindingRules("", false, false);
}
