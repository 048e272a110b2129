package dev.agenttools.internal.engine;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/**
 * The threads that run attempts, and the one that times them. None starts before the first call. The workers have no
 * bound of their own: each tool's concurrency limit is the bound, so a tool that hangs cannot starve the others.
 *
 * <p>This is not an {@link Executor} bean, since Boot would then leave out the application's own.
 */
public final class Workers implements AutoCloseable {

    private static final ThreadLocal<Boolean> ON_WORKER = new ThreadLocal<>();
    private static final long IDLE_SECONDS = 20;

    private final @Nullable ExecutorService pool;
    private final Executor executor;
    private final ScheduledThreadPoolExecutor timer;
    private final AtomicBoolean ticking = new AtomicBoolean();

    public Workers(boolean virtual, @Nullable ClassLoader classLoader) {
        pool = virtual
                ? null
                : new ThreadPoolExecutor(
                        0,
                        Integer.MAX_VALUE,
                        IDLE_SECONDS,
                        TimeUnit.SECONDS,
                        new SynchronousQueue<>(),
                        daemons("agent-tool-", classLoader));
        executor = pool != null ? pool : new VirtualThreadTaskExecutor("agent-tool-");
        timer = new ScheduledThreadPoolExecutor(1, daemons("agent-tools-timer-", classLoader));
        timer.setRemoveOnCancelPolicy(true);
    }

    /** Runs a task on a worker. */
    public void execute(Runnable task) {
        executor.execute(() -> {
            ON_WORKER.set(true);
            task.run();
        });
    }

    /** Runs a task on a worker, or on this thread if there is none to be had any more. */
    public void executeOrRun(Runnable task) {
        try {
            execute(task);
        } catch (RejectedExecutionException | OutOfMemoryError ex) {
            task.run();
        }
    }

    /** Whether this thread is a worker that is not inside a tool, and may therefore be kept busy. */
    public boolean isOnFreeWorker() {
        return ON_WORKER.get() != null && Attempt.current() == null;
    }

    /** Runs a task, which must not block, on the timer's thread after some nanoseconds. */
    public Future<?> schedule(Runnable task, long nanos) {
        if (!ticking.get() && ticking.compareAndSet(false, true)) {
            // The timer's thread is woken whenever a task becomes the next one due. With a tick always due within a
            // second, the usual timeout never is, which saves each call a context switch.
            timer.scheduleWithFixedDelay(() -> {}, 1, 1, TimeUnit.SECONDS);
        }
        return timer.schedule(task, nanos, TimeUnit.NANOSECONDS);
    }

    /** A host for attempts that gives them what is bound to the current thread. */
    Placement.Host withThisThreadsContext() {
        ThreadContext context = ThreadContext.capture();
        return attempt -> execute(() -> attempt.runIn(context));
    }

    @Override
    public void close() {
        timer.shutdownNow();
        if (pool != null) {
            pool.shutdown();
        }
    }

    private static ThreadFactory daemons(String prefix, @Nullable ClassLoader classLoader) {
        AtomicLong count = new AtomicLong();
        return task -> {
            // A pooled thread must not inherit the thread locals of the caller that happened to start it.
            Thread thread = new Thread(null, task, prefix + count.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(classLoader);
            return thread;
        };
    }
}
