package dev.agenttools.internal.engine;

import dev.agenttools.ToolError;
import dev.agenttools.internal.support.Responses;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The end of every chain. It runs code that may hang, in a slot and under a deadline, and waits for it. */
public final class AttemptRunner {

    private final Workers workers;
    private final LazyValues lazyValues;
    private final Function<Tool, @Nullable ToolError> refusal;
    private final AtomicInteger abandoned = new AtomicInteger();

    /**
     * Creates the runner.
     *
     * @param refusal why a tool must not start, or null. It is asked last, since a call may have waited for long.
     */
    public AttemptRunner(Workers workers, LazyValues lazyValues, Function<Tool, @Nullable ToolError> refusal) {
        this.workers = workers;
        this.lazyValues = lazyValues;
        this.refusal = refusal;
    }

    /** Takes a call, which has its {@link Body}, through its tool's guards to the tool. */
    public Outcome guard(Call call) {
        return new Chain(call.tool().guards().get(), 0, this).proceed(call);
    }

    /**
     * Runs a step of a call other than the tool, such as rendering. It does not wait for one of the tool's slots, but
     * counts against them, since reading a stream is the tool's own work. The outcome has no history.
     */
    public Outcome step(Call call, Deadline deadline, Work work) {
        Slots steps = call.tool().capacity().steps(call.depth());
        if (!steps.acquire(call, deadline)) {
            return Outcome.failed(call.stopped(deadline, false));
        }
        Slots slots = call.tool().capacity().slots();
        slots.acquireRegardless();
        return run(call, deadline, work, () -> {
            slots.release();
            steps.release();
        });
    }

    /** Runs a step that has slots of its own, and waits for one of them within the deadline. */
    public Outcome step(Call call, Deadline deadline, Slots slots, Work work) {
        return slots.acquire(call, deadline)
                ? run(call, deadline, work, slots::release)
                : Outcome.failed(call.stopped(deadline, false));
    }

    public Workers workers() {
        return workers;
    }

    /** Closes a value that nobody will read, if it is a stream. Closing can hang, so a worker does it. */
    public void discard(@Nullable Object value) {
        if (lazyValues.isLazy().test(value)) {
            workers.executeOrRun(() -> lazyValues.discard().accept(value));
        }
    }

    LazyValues lazyValues() {
        return lazyValues;
    }

    /** How many attempts, of any tool, have timed out or been cancelled and are still running. */
    public int abandoned() {
        return abandoned.get();
    }

    void addAbandoned(Tool tool, int change) {
        abandoned.addAndGet(change);
        tool.capacity().addAbandoned(change);
    }

    /** Runs the tool once. */
    Outcome attempt(Call call) {
        Deadline deadline = call.nextDeadline();
        Runnable releaseSlot = call.tool().capacity().acquire(call, deadline);
        if (releaseSlot == null) {
            return Outcome.failed(call.stopped(deadline, false));
        }
        ToolError refused = refusal.apply(call.tool());
        if (refused != null) {
            releaseSlot.run();
            return Outcome.refused(refused);
        }
        Attempt attempt = new Attempt(call, deadline, workers);
        AttemptTask task = new AttemptTask(attempt, this::runTool, releaseSlot, this);
        Outcome outcome = byStatus(task.execute());
        return task.wasStarted()
                ? outcome.with(new History(1, Effect.of(attempt, outcome.failure()), attempt, false, null, null))
                : outcome;
    }

    /** A {@code ResponseEntity} with an unsuccessful status is the tool's way to fail. */
    public static Outcome byStatus(Outcome outcome) {
        Throwable failure =
                outcome instanceof Outcome.Completed completed ? Responses.failureOf(completed.value()) : null;
        return failure == null ? outcome : new Outcome.Failed(failure, outcome.history());
    }

    private Outcome run(Call call, Deadline deadline, Work work, Runnable releaseSlot) {
        Attempt attempt = new Attempt(call, deadline, workers);
        Outcome outcome = new AttemptTask(attempt, work, releaseSlot, this).execute();
        // However far the step had got, the tool itself has not started in it.
        return attempt.isStopped() ? Outcome.failed(call.stopped(deadline, false)) : outcome;
    }

    private @Nullable Object runTool(Attempt attempt) throws Throwable {
        Call call = attempt.call();
        Object value = call.body().code().run(call.arguments().forAttempt(), attempt.context());
        Call.Renderer renderer = call.renderer();
        if (renderer == null
                || attempt.isCancelled()
                || Responses.failureOf(value) != null
                || (value != null && Futures.isDeferred(value.getClass()))) {
            return value;
        }
        attempt.markReturned(lazyValues.isLazy().test(value));
        return renderer.render(value, attempt);
    }

    /** Code that runs under a deadline. If it returns a future or a {@code Mono}, that is waited for too. */
    @FunctionalInterface
    public interface Work {

        @Nullable
        Object run(Attempt attempt) throws Throwable;
    }

    /**
     * What the engine has to know of results whose content is still to be read, such as streams.
     *
     * @param discard closes one that nobody will read, and ignores any other value
     */
    public record LazyValues(Predicate<@Nullable Object> isLazy, Consumer<@Nullable Object> discard) {}
}
