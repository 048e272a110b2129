package dev.agenttools.internal.retry;

import dev.agenttools.ToolException;
import dev.agenttools.internal.engine.AttemptTimeoutException;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Futures;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Workers;
import dev.agenttools.internal.security.SpringSecurity;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Repeats the attempt of a read-only or idempotent tool after a failure that may pass. */
public final class RetryGuard implements Guard {

    private final Workers workers;

    public RetryGuard(Workers workers) {
        this.workers = workers;
    }

    @Override
    public CompletableFuture<@Nullable Object> intercept(Call call, Chain chain) {
        return chain.proceed(call)
                .exceptionallyCompose(failure ->
                        retry(call, chain, new RetrySchedule(call.settings().retry()), failure));
    }

    private CompletableFuture<@Nullable Object> retry(
            Call call, Chain chain, RetrySchedule schedule, Throwable thrown) {
        Throwable failure = Futures.unwrap(thrown);
        // In the caller's transaction, a second attempt would build on the first one's half-done work.
        if (!mayPass(call, failure) || call.joinsTransaction() || !schedule.allowsAnotherAfter(failure)) {
            return CompletableFuture.failedFuture(failure);
        }
        long delay = TimeUnit.MILLISECONDS.toNanos(schedule.nextDelayMillis());
        if (delay >= call.deadline().remaining()) {
            return CompletableFuture.failedFuture(failure);
        }
        CompletableFuture<Boolean> pause = new CompletableFuture<>();
        Future<?> alarm = workers.schedule(() -> pause.complete(true), delay);
        call.onCancel(() -> {
            alarm.cancel(false);
            pause.completeExceptionally(call.cancellation());
        });
        return pause.thenCompose(
                over -> chain.proceed(call).exceptionallyCompose(next -> retry(call, chain, schedule, next)));
    }

    private static boolean mayPass(Call call, Throwable failure) {
        if (call.isRetryForbidden()) {
            return false;
        }
        if (failure instanceof AttemptTimeoutException timeout) {
            // Queueing again for a tool that is overloaded would only add to the load.
            return timeout.isOf(call) && timeout.started();
        }
        return failure instanceof Exception
                && !(failure instanceof ToolException
                        || failure instanceof NullPointerException
                        || failure instanceof IllegalArgumentException
                        || failure instanceof ClassCastException
                        || failure instanceof CancellationException
                        || SpringSecurity.isDenial(failure));
    }
}
