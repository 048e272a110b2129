package dev.agenttools.internal.engine;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A number of places that are given out in order. Unlike a semaphore, it lets a request wait without a thread. */
@SuppressWarnings("CollectionUndefinedEquality") // A request is known by its identity.
public final class Slots {

    private static final CompletableFuture<Boolean> GRANTED = CompletableFuture.completedFuture(true);

    private final int limit;

    // The monitor settles who gets a slot. They are told outside it.
    private final Set<CompletableFuture<Boolean>> waiting = new LinkedHashSet<>();
    private int taken;

    public Slots(int limit) {
        this.limit = limit;
    }

    public synchronized int taken() {
        return taken;
    }

    public synchronized int waiting() {
        return waiting.size();
    }

    /** Waits for a slot, and tells whether one was free before the deadline and the call's cancellation. */
    boolean acquire(Call call, Deadline deadline) {
        CompletableFuture<Boolean> turn = request();
        return call.await(turn, deadline) || !withdraw(turn);
    }

    synchronized boolean tryAcquire() {
        boolean free = taken < limit;
        taken += free ? 1 : 0;
        return free;
    }

    /** Takes a slot even above the limit. Nobody else is let in until the count is below it again. */
    synchronized void acquireRegardless() {
        taken++;
    }

    /** Asks for a slot. The future completes when it is the asker's. */
    synchronized CompletableFuture<Boolean> request() {
        if (tryAcquire()) {
            return GRANTED;
        }
        CompletableFuture<Boolean> turn = new CompletableFuture<>();
        waiting.add(turn);
        return turn;
    }

    /** Takes a request back, unless it has been granted. */
    synchronized boolean withdraw(CompletableFuture<Boolean> turn) {
        return waiting.remove(turn);
    }

    void release() {
        CompletableFuture<Boolean> next;
        synchronized (this) {
            if (waiting.isEmpty() || taken > limit) {
                taken--;
                return;
            }
            next = waiting.iterator().next();
            waiting.remove(next);
        }
        next.complete(true);
    }
}
