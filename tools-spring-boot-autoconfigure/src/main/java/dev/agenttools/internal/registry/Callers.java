package dev.agenttools.internal.registry;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.engine.Attempt;
import dev.agenttools.internal.security.SpringSecurity;
import org.jspecify.annotations.Nullable;

/** Works out who a call is for. */
public final class Callers {

    private Callers() {}

    /** The context for a call on this thread: the given one, else the enclosing call's, with the authenticated user. */
    public static ToolExecutionContext resolve(@Nullable ToolExecutionContext given) {
        ToolExecutionContext context = given;
        if (context == null || context.equals(ToolExecutionContext.empty())) {
            context = enclosing();
        }
        return SpringSecurity.complete(context != null ? context : ToolExecutionContext.empty());
    }

    /** The context of the tool that this thread is running, if any. */
    static @Nullable ToolExecutionContext enclosing() {
        Attempt current = Attempt.current();
        return current == null ? null : current.context();
    }
}
