package dev.agenttools.internal.support;

import dev.agenttools.ToolExecutionContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reaches the parts of a {@link ToolExecutionContext} that only the library may set. */
public final class Contexts {

    private static @Nullable Access access;

    private Contexts() {}

    /** Called as {@link ToolExecutionContext} is initialized, and so before there is any context to reach into. */
    public static void install(Access given) {
        access = given;
    }

    /** The context that an attempt hands to its tool. */
    public static ToolExecutionContext withBudget(ToolExecutionContext context, ToolExecutionContext.Budget budget) {
        return access().copy(context, budget, null);
    }

    /** The context of calls that belong to one batch. */
    public static ToolExecutionContext withBatch(ToolExecutionContext context, Object batch) {
        return access().copy(context, context.budget().orElse(null), batch);
    }

    public static @Nullable Object batchOf(ToolExecutionContext context) {
        return access().batchOf(context);
    }

    /** The context without its ties to an attempt or a batch. */
    public static ToolExecutionContext detached(ToolExecutionContext context) {
        return context.budget().isEmpty() && batchOf(context) == null ? context : access().copy(context, null, null);
    }

    private static Access access() {
        return Objects.requireNonNull(access);
    }

    /** What can tell a context's {@link ToolExecutionContext#idempotencyKey()}. */
    public interface Idempotent {

        String idempotencyKey();
    }

    /** Implemented inside {@link ToolExecutionContext}. */
    public interface Access {

        ToolExecutionContext copy(
                ToolExecutionContext context, ToolExecutionContext.@Nullable Budget budget, @Nullable Object batch);

        @Nullable
        Object batchOf(ToolExecutionContext context);
    }
}
