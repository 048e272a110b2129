package dev.agenttools.internal.engine;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Tells what a call holds open, such as a slot or a Hibernate session, when it may be let go. */
public final class Lifetime {

    private final CompletableFuture<Boolean> consumed = new CompletableFuture<>();
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();

    /** The call itself, and each of its attempts and steps that has not ended. */
    private final AtomicInteger users = new AtomicInteger(1);

    /** Notes that the value is about to be read, or never will be. */
    public void markConsumed() {
        consumed.complete(true);
    }

    public boolean isConsumed() {
        return consumed.isDone();
    }

    /** Notes that the call has its outcome. */
    public void markAnswered() {
        markConsumed();
        release();
    }

    /** Runs an action once the call has its outcome and none of its work runs any more, on the last thread to leave. */
    public void whenOver(Runnable action) {
        over.thenRun(action);
    }

    void whenConsumed(Runnable action) {
        consumed.thenRun(action);
    }

    void hold() {
        users.incrementAndGet();
    }

    void release() {
        if (users.decrementAndGet() == 0) {
            over.complete(true);
        }
    }
}
