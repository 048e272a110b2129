package dev.agenttools.internal.progress;

import dev.agenttools.ToolProgressEvent;
import dev.agenttools.internal.engine.Attempt;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Deadline;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.engine.ThreadContext;
import dev.agenttools.internal.progress.Progress.Report;
import dev.agenttools.internal.support.Contexts;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The progress of one call. The tool only leaves its latest report here. A sender on a worker delivers one, pauses, and
 * takes the next if there is one, so a slow listener gets fewer reports and nothing queues up.
 */
public final class CallProgress implements Contexts.Reporter {

    private static final Duration INTERVAL = Duration.ofMillis(100);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    private final Progress progress;
    private final Call call;
    private volatile @Nullable Consumer<ToolProgressEvent> listener;

    // The lock settles whether a report finds a sender that will still take it, or has to start one.
    private @Nullable Report pending;
    private @Nullable CompletableFuture<Boolean> sender;
    private @Nullable ThreadContext callers;
    private boolean finished;

    CallProgress(Progress progress, Call call, @Nullable Consumer<ToolProgressEvent> listener) {
        this.progress = progress;
        this.call = call;
        this.listener = listener;
    }

    @Override
    public void progress(double done, double total, String message) {
        Report report = new Report(done, total, message);
        CompletableFuture<Boolean> started;
        ThreadContext thread;
        synchronized (this) {
            if (sender != null && !finished) {
                pending = report;
            }
            if (sender != null || finished || !progress.hasThreads()) {
                return;
            }
            started = new CompletableFuture<>();
            sender = started;
            thread = callers != null ? callers : ThreadContext.capture();
            callers = thread;
        }
        progress.execute(() -> {
            try {
                thread.call(() -> sendFrom(report));
            } finally {
                started.complete(true);
            }
        });
    }

    /** Has the last report sent without a pause, and waits for that. Afterwards the bridge's listener gets no more. */
    public void finish(Outcome outcome) {
        CompletableFuture<Boolean> running;
        synchronized (this) {
            finished = true;
            running = sender;
            if (running == null) {
                return;
            }
            notifyAll();
        }
        Attempt last = outcome.history().last();
        // The answer to a timeout is due now.
        Duration patience = last != null && last.isStopped() ? INTERVAL : LONGEST_WAIT;
        if (!call.await(running, Deadline.after(patience).orEarlier(call.deadline()))) {
            listener = null;
            progress.markOverdue(running);
        }
    }

    private boolean sendFrom(Report first) {
        for (Report report = first; report != null; report = nextAfterPause()) {
            progress.deliver(call, report, this::tellBridge);
        }
        return true;
    }

    private void tellBridge(ToolProgressEvent event) {
        Consumer<ToolProgressEvent> current = listener;
        if (current != null) {
            current.accept(event);
        }
    }

    private synchronized @Nullable Report nextAfterPause() {
        long end = System.nanoTime() + INTERVAL.toNanos();
        for (long left = INTERVAL.toNanos(); left > 0 && !finished; left = end - System.nanoTime()) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException leftByListener) {
                // Nothing of ours interrupts a sender, and the pause has to hold.
            }
        }
        Report next = pending;
        pending = null;
        if (next == null) {
            sender = null;
        }
        return next;
    }
}
