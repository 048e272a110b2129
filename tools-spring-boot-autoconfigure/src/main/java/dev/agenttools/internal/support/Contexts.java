package dev.agenttools.internal.support;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolProgressEvent;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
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
        return access().copy(context, budget, null, null);
    }

    /** The context of calls that belong to one batch. */
    public static ToolExecutionContext withBatch(ToolExecutionContext context, Object batch) {
        return access().copy(context, context.budget().orElse(null), batch, progressListenerOf(context));
    }

    public static @Nullable Object batchOf(ToolExecutionContext context) {
        return access().batchOf(context);
    }

    /**
     * The context of calls whose progress a bridge passes on. The listener gets each call's events in order, on a worker
     * that it may block, and none that starts after the call's result. It does not get those of nested calls.
     */
    public static ToolExecutionContext withProgressListener(
            ToolExecutionContext context, Consumer<ToolProgressEvent> listener) {
        return withBatchListener(context, (call, event) -> listener.accept(event));
    }

    /** The same for several calls, which only their identity tells apart, since models repeat and omit ids. */
    public static ToolExecutionContext withBatchListener(
            ToolExecutionContext context, BiConsumer<ToolCall, ToolProgressEvent> listener) {
        return access().copy(context, context.budget().orElse(null), batchOf(context), listener);
    }

    public static @Nullable BiConsumer<ToolCall, ToolProgressEvent> progressListenerOf(ToolExecutionContext context) {
        return access().listenerOf(context);
    }

    /** The context without its ties to an attempt, a batch or a bridge. */
    public static ToolExecutionContext detached(ToolExecutionContext context) {
        return context.budget().isEmpty() && batchOf(context) == null && progressListenerOf(context) == null
                ? context
                : access().copy(context, null, null, null);
    }

    private static Access access() {
        return Objects.requireNonNull(access);
    }

    /** What can tell a context's {@link ToolExecutionContext#idempotencyKey()}. */
    public interface Idempotent {

        String idempotencyKey();
    }

    /** What takes a context's {@link ToolExecutionContext#progress}. */
    public interface Reporter {

        void progress(double done, double total, String message);
    }

    /** Implemented inside {@link ToolExecutionContext}. */
    public interface Access {

        ToolExecutionContext copy(
                ToolExecutionContext context,
                ToolExecutionContext.@Nullable Budget budget,
                @Nullable Object batch,
                @Nullable BiConsumer<ToolCall, ToolProgressEvent> listener);

        @Nullable
        BiConsumer<ToolCall, ToolProgressEvent> listenerOf(ToolExecutionContext context);

        @Nullable
        Object batchOf(ToolExecutionContext context);
    }
}
