package dev.agenttools.internal.engine;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * The thread that waits for a call. Where attempts must stay on it, it runs them while it waits, so that one which is
 * let in by another thread, after a back-off or a free slot, still comes home.
 */
final class CallerThread implements Placement.Host {

    private volatile @Nullable Thread thread;
    private @Nullable BlockingQueue<Runnable> mailbox;

    /** Makes the current thread the one that runs attempts. */
    CallerThread claim() {
        thread = Thread.currentThread();
        return this;
    }

    @Override
    public void run(Attempt attempt) {
        if (isCurrent()) {
            attempt.runIn(null);
        } else {
            mailbox().add(() -> run(attempt));
        }
    }

    void await(CompletableFuture<?> answer) throws InterruptedException {
        if (answer.isDone()) {
            return;
        }
        if (isCurrent()) {
            BlockingQueue<Runnable> tasks = mailbox();
            answer.whenComplete((value, failure) -> tasks.add(() -> {}));
            while (!answer.isDone()) {
                tasks.take().run();
            }
        } else {
            Futures.awaitDone(answer);
        }
    }

    private boolean isCurrent() {
        return Thread.currentThread().equals(thread);
    }

    private synchronized BlockingQueue<Runnable> mailbox() {
        if (mailbox == null) {
            mailbox = new LinkedBlockingQueue<>();
        }
        return mailbox;
    }
}
