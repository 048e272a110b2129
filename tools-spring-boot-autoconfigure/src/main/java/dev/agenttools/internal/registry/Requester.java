package dev.agenttools.internal.registry;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.engine.ThreadContext;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * Whoever asked a model something. A framework may run the tools later and on a thread of its own, where they must
 * still run as the asking thread's user, in its trace, and inside the tool call that it was making.
 */
public final class Requester {

    /** Stands for whichever thread makes the call. */
    public static final Requester CALLING_THREAD = new Requester(null, null);

    private final @Nullable ThreadContext thread;
    private final @Nullable ToolExecutionContext enclosing;

    private Requester(@Nullable ThreadContext thread, @Nullable ToolExecutionContext enclosing) {
        this.thread = thread;
        this.enclosing = enclosing;
    }

    /** Remembers the current thread. The result acts as that thread's user, so it must serve one request only. */
    public static Requester capture() {
        return new Requester(ThreadContext.capture(), Callers.enclosing());
    }

    /**
     * Runs an action as if on the requester's thread, with the context and the user that a call there would have had.
     *
     * @param parameters what the application gave the framework for this request; a context among them is used
     * @param fallback the context otherwise
     */
    public <T> T run(
            Map<String, Object> parameters, ToolExecutionContext fallback, Function<ToolExecutionContext, T> action) {
        List<ToolExecutionContext> found = parameters.values().stream()
                .filter(ToolExecutionContext.class::isInstance)
                .map(ToolExecutionContext.class::cast)
                .distinct()
                .toList();
        Assert.state(
                found.size() <= 1,
                "The request holds several ToolExecutionContexts, so it is unclear who its calls are for. "
                        + "Give a default and a request's own under the same key.");
        ToolExecutionContext given = found.isEmpty() ? fallback : found.get(0);
        ToolExecutionContext context =
                enclosing != null && given.equals(ToolExecutionContext.empty()) ? enclosing : given;
        return thread == null
                ? action.apply(Callers.withUser(context))
                : thread.call(() -> action.apply(Callers.withUser(context)));
    }
}
