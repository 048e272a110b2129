package dev.agenttools.internal.engine;

import dev.agenttools.ToolException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A guard's wait for something before the tool starts. It ends with the call's cancellation or at a deadline, and
 * holds no thread for a call that nobody waits for.
 *
 * @param late the failure for when the deadline comes first
 */
public record Wait(Call call, Workers workers, Deadline deadline, Supplier<ToolException> late) {

    /**
     * Goes on once the event has come, on the caller's thread or with what is bound to it.
     *
     * @param event this call's own future, which is failed if the wait ends without it
     */
    public <T> CompletableFuture<@Nullable Object> until(
            CompletableFuture<T> event, Function<T, CompletableFuture<@Nullable Object>> next) {
        if (!deadline.isNever()) {
            Future<?> alarm = workers.schedule(() -> event.completeExceptionally(late.get()), deadline.remaining());
            event.whenComplete((value, failure) -> alarm.cancel(false));
        }
        call.onCancel(() -> event.completeExceptionally(call.cancellation()));
        if (call.isDetached()) {
            ThreadContext callers = ThreadContext.capture();
            return event.thenComposeAsync(value -> callers.get(() -> next.apply(value)), workers::executeOrRun);
        }
        try {
            return next.apply(call.await(event));
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }
}
