package dev.agenttools.internal.engine;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A token that says when nobody waits for some work any more. */
public final class Cancellation {

    // The monitor keeps a listener that is added during the cancellation from being missed.
    private final Set<Runnable> listeners = new LinkedHashSet<>(2);
    private volatile boolean cancelled;

    public boolean isCancelled() {
        return cancelled;
    }

    public void cancel() {
        List<Runnable> toRun;
        synchronized (this) {
            cancelled = true;
            toRun = List.copyOf(listeners);
            listeners.clear();
        }
        toRun.forEach(Runnable::run);
    }

    /**
     * Runs a listener on cancellation, or at once if that has happened. It runs on the thread that cancels, so it must
     * neither block nor run the application's code.
     *
     * @return what removes the listener
     */
    Runnable onCancel(Runnable listener) {
        synchronized (this) {
            if (!cancelled) {
                listeners.add(listener);
                return () -> remove(listener);
            }
        }
        listener.run();
        return () -> {};
    }

    /** Waits for an event, and tells whether it has come. An interrupt cancels this token, and stays set. */
    boolean await(CompletableFuture<?> event, Deadline limit) {
        if (event.isDone()) {
            return true;
        }
        // With the future's own get(), this thread could be made to run other threads' callbacks.
        CountDownLatch wake = new CountDownLatch(1);
        event.whenComplete((value, failure) -> wake.countDown());
        Runnable removal = onCancel(wake::countDown);
        try {
            wake.await(limit.remaining(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException ex) {
            cancel();
            Thread.currentThread().interrupt();
        } finally {
            removal.run();
        }
        return event.isDone();
    }

    private synchronized void remove(Runnable listener) {
        listeners.remove(listener);
    }
}
