package dev.agenttools.internal.engine;

import dev.agenttools.ToolExecutionContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The end of one tool's chain: runs each attempt within the concurrency limit and the timeout. */
public final class TimeoutGuard implements Chain {

    private final Workers workers;
    private final ConcurrencyLimit limit;
    private final AtomicInteger abandoned = new AtomicInteger();
    private final AtomicInteger allAbandoned;

    /**
     * Creates the guard of one tool.
     *
     * @param allAbandoned counts the stopped attempts, of all tools, that are still running
     */
    public TimeoutGuard(Workers workers, int maxConcurrent, AtomicInteger allAbandoned) {
        this.workers = workers;
        this.limit = new ConcurrencyLimit(maxConcurrent);
        this.allAbandoned = allAbandoned;
    }

    @Override
    public CompletableFuture<@Nullable Object> proceed(Call call) {
        return new Attempt(call, call.deadlines().next(), call.placement(workers), this, null).start();
    }

    /** Does work that may block, such as reading a streamed result, on a worker and in the time that the tool has left. */
    public CompletableFuture<@Nullable Object> read(Call call, Work reading) {
        Placement worker = new Placement(workers.withThisThreadsContext(), false, false);
        return new Attempt(call, call.deadlines().reading(), worker, this, reading).start();
    }

    /** Serializes a result that the guards have seen. Its getters are the tool's code, and may hang like the rest. */
    public CompletableFuture<@Nullable Object> serialize(Call call, Work writing) {
        return new Attempt(call, call.deadlines().serializing(), call.placement(workers), this, writing).start();
    }

    /** How many attempts hold a slot. */
    public int running() {
        return limit.running();
    }

    /** How many attempts wait for a slot. */
    public int waiting() {
        return limit.waiting();
    }

    /** How many attempts have timed out or been cancelled, and are still running. */
    public int abandoned() {
        return abandoned.get();
    }

    void abandoned(int change) {
        abandoned.addAndGet(change);
        allAbandoned.addAndGet(change);
    }

    Workers workers() {
        return workers;
    }

    ConcurrencyLimit limit() {
        return limit;
    }

    /** What is done with a result after the tool has returned it. */
    @FunctionalInterface
    public interface Work {

        /** Does the work, with a context that tells when the time is up. */
        @Nullable
        Object run(ToolExecutionContext context) throws Throwable;
    }
}
