package dev.agenttools.internal.engine;

import dev.agenttools.ToolCallEvent;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.security.SpringSecurity;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The life of one call, whoever made it: it is admitted and observed, runs as its context's user, and is reported
 * once. A subclass says how the call gets to the guards, and what becomes of their answer.
 *
 * @param <R> what the caller gets
 */
public abstract class Execution<R> {

    final Services services;
    final Tool tool;
    final Call call;

    private final long startedAt = System.nanoTime();
    private final Observation observation;
    private final boolean admitted;
    private @Nullable Duration duration;
    private @Nullable ToolErrorCode code;

    Execution(Services services, Tool tool, String callId, ToolExecutionContext context) {
        this.services = services;
        this.tool = tool;
        this.call = new Call(tool.definition(), tool.settings(), services.log().label(callId), context);
        this.observation = services.observer().start(tool, call.id());
        this.admitted = services.running().admit(call);
        if (Thread.currentThread().isInterrupted()) {
            call.cancel();
        }
    }

    /** The context for a call on this thread: the given one, else the enclosing call's, with the authenticated user. */
    public static ToolExecutionContext resolve(@Nullable ToolExecutionContext given) {
        ToolExecutionContext context = given;
        if (context == null || context.equals(ToolExecutionContext.empty())) {
            context = Call.enclosingContext();
        }
        return SpringSecurity.complete(context != null ? context : ToolExecutionContext.empty());
    }

    /** Takes the call to the guards. */
    abstract CompletableFuture<@Nullable Object> enter() throws Throwable;

    /** Whether {@link #enter} may wait for something. */
    abstract boolean blocks();

    /** Makes the caller's result of the tool's value. If it throws, the call has failed after all. */
    abstract R succeeded(@Nullable Object value) throws Throwable;

    abstract R failed(ToolError error, Throwable failure);

    /** The name to report the call under. */
    String reportedName() {
        return tool.definition().name();
    }

    /** Runs the call, with the current thread waiting for it. */
    final R run() {
        return reported(() -> finish(begin()));
    }

    /** Starts the call without waiting. Unless a guard blocks, the attempt is its only change of thread. */
    public final CompletableFuture<R> start() {
        CompletableFuture<R> result = new CompletableFuture<>();
        ThreadContext callers = ThreadContext.capture();
        if (mayBlock()) {
            services.workers().executeOrRun(() -> complete(result, callers, this::run));
            return result;
        }
        CompletableFuture<Boolean> listening = new CompletableFuture<>();
        call.detach(listening);
        CompletableFuture<@Nullable Object> answer = inScope(this::begin);
        Runnable finish = () -> complete(result, callers, () -> reported(() -> finish(answer)));
        answer.whenComplete((value, failure) -> {
            if (services.workers().isOnFreeWorker()) {
                finish.run();
            } else {
                // This may be the timer or an event loop, where neither rendering nor the caller's callbacks belong.
                services.workers().executeOrRun(finish);
            }
        });
        listening.complete(true);
        return result;
    }

    /** Makes the call end when the caller cancels the future that it was given, or times it out. */
    public final <F extends CompletableFuture<?>> F cancellable(F given) {
        given.whenComplete((value, failure) -> {
            if (failure != null) {
                call.cancel();
            }
        });
        return given;
    }

    /** The time from the call's start to the first use of this method, so that result and report agree. */
    final Duration duration() {
        if (duration == null) {
            duration = Duration.ofNanos(System.nanoTime() - startedAt);
        }
        return duration;
    }

    final boolean mayBlock() {
        try {
            return blocks();
        } catch (RuntimeException ex) {
            // The guards cannot be built. Entering them fails the same way, and that is reported.
            return true;
        }
    }

    private void complete(CompletableFuture<R> result, ThreadContext callers, Supplier<R> work) {
        try {
            result.complete(callers.get(work));
        } catch (Throwable ex) {
            result.completeExceptionally(ex);
        }
    }

    private R reported(Supplier<R> work) {
        try {
            return inScope(work);
        } finally {
            call.close();
            services.observer().stop(observation, tool, event());
            services.running().remove(call);
        }
    }

    private <T> T inScope(Supplier<T> action) {
        return services.observer().inScope(observation, () -> SpringSecurity.runFor(call.context(), action));
    }

    private CompletableFuture<@Nullable Object> begin() {
        try {
            if (!admitted) {
                throw new ToolException(new ToolError(
                        ToolErrorCode.UNAVAILABLE,
                        "The application is shutting down, so the tool did not run. Try again shortly."));
            }
            if (call.depth() > services.maxNesting()) {
                for (Call outer = call.parent(); outer != null; outer = outer.parent()) {
                    outer.forbidRetry();
                }
                throw new ToolException("Tool " + reportedName() + " was not run: tool calls are nested more than "
                        + services.maxNesting() + " deep, which looks like a cycle.");
            }
            return enter();
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    private R finish(CompletableFuture<@Nullable Object> answer) {
        try {
            return succeeded(call.await(answer));
        } catch (Throwable thrown) {
            Throwable failure = Futures.unwrap(thrown);
            ToolError error = Failures.describe(call, failure, services);
            code = error.code();
            return failed(error, failure);
        }
    }

    private ToolCallEvent event() {
        return new ToolCallEvent(
                reportedName(),
                call.id(),
                call.context(),
                Optional.ofNullable(code),
                call.attempts(),
                duration(),
                call.isCached(),
                Optional.ofNullable(call.approvedBy()));
    }
}
