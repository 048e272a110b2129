package dev.agenttools.internal.engine;

import dev.agenttools.ToolException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds a thread to wait on for a call whose caller does not. The call may have to queue for it, within its timeout and
 * without holding a thread. Exactly one of the two tasks runs.
 */
public final class AsyncStart {

    private static final int MOST_QUEUED = 10_000;

    private final Workers workers;
    private final Call call;
    private final Function<Call, Runnable> chain;
    private final Consumer<ToolException> refusal;
    private final long queuedAt = System.nanoTime();

    /**
     * Prepares the start.
     *
     * @param chain runs the call on the thread, and returns what answers the caller
     * @param refusal answers the caller if the call gets no thread
     */
    public AsyncStart(Workers workers, Call call, Function<Call, Runnable> chain, Consumer<ToolException> refusal) {
        this.workers = workers;
        this.call = call.withInline(false);
        this.chain = chain;
        this.refusal = refusal;
    }

    /**
     * Starts the call, now or when its turn has come.
     *
     * @param batch the slots that it shares with the calls of its batch to the same tool, if it is part of one
     */
    public void start(@Nullable Slots batch) {
        if (batch == null) {
            startWithinPool(() -> {});
        } else {
            inTurn(batch, () -> {}, this::startWithinPool);
        }
    }

    private void startWithinPool(Runnable release) {
        if (workers.hasVirtualWaiters()) {
            execute(release);
            return;
        }
        Slots threads = call.tool().capacity().waiters(call.depth());
        if (threads.waiting() < MOST_QUEUED) {
            inTurn(threads, release, this::execute);
        } else {
            refuse(release, Workers.unavailable(call, null));
        }
    }

    /** Goes on once the call has a slot, and passes on what releases that and all that it held before. */
    private void inTurn(Slots slots, Runnable releaseEarlier, Consumer<Runnable> next) {
        CompletableFuture<Boolean> turn = slots.request();
        if (!turn.isDone()) {
            Deadline deadline = queued().nextDeadline();
            Runnable expire = () -> {
                if (slots.withdraw(turn)) {
                    workers.executeRefusal(call, () -> refuse(releaseEarlier, call.stopped(deadline, false)));
                }
            };
            Future<?> alarm = workers.schedule(expire, deadline);
            call.lifetime().whenConsumed(() -> alarm.cancel(false));
            call.cancellation().onCancel(expire);
        }
        turn.thenRun(() -> next.accept(() -> {
            slots.release();
            releaseEarlier.run();
        }));
    }

    private void execute(Runnable release) {
        try {
            workers.executeWaiter(() -> {
                Runnable answer;
                try {
                    answer = chain.apply(queued());
                } finally {
                    // The caller's callbacks come after this, because they may wait for another call of the tool.
                    release.run();
                }
                answer.run();
            });
        } catch (RejectedExecutionException | OutOfMemoryError ex) {
            refuse(release, Workers.unavailable(call, ex));
        }
    }

    private Call queued() {
        return call.afterWaiting(System.nanoTime() - queuedAt);
    }

    private void refuse(Runnable release, ToolException why) {
        release.run();
        refusal.accept(why);
    }
}
