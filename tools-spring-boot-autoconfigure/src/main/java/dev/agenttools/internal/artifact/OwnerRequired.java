package dev.agenttools.internal.artifact;

import dev.agenttools.ToolExecutionContext;

/**
 * A context's attribute for a call from outside. The application's own calls without an owner share their artifacts,
 * which strangers must not: without an owner, such a call neither stores nor reads any.
 */
public enum OwnerRequired {
    INSTANCE;

    public static boolean isUnmet(ToolExecutionContext context) {
        return context.get(OwnerRequired.class) != null && context.owner().isEmpty();
    }
}
