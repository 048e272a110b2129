package dev.agenttools.internal.artifact;

import dev.agenttools.ToolConfig;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Decides when to sweep: at start-up, on a schedule, and early when much has been written. No call waits for it. */
final class Sweeper {

    private static final long SHORTEST_PERIOD_MILLIS = TimeUnit.SECONDS.toMillis(1);
    private static final long LONGEST_PERIOD_MILLIS = TimeUnit.MINUTES.toMillis(10);

    private final AtomicLong unswept = new AtomicLong();
    private final AtomicBoolean requested = new AtomicBoolean();
    private final Runnable sweep;
    private final ToolConfig.Artifacts settings;
    private final ScheduledThreadPoolExecutor executor;

    Sweeper(Runnable sweep, ToolConfig.Artifacts settings) {
        this.sweep = sweep;
        this.settings = settings;
        CustomizableThreadFactory threads = new CustomizableThreadFactory("agent-tools-sweep-");
        threads.setDaemon(true);
        // A call that ends during shutdown may request a sweep, and must not fail when the executor rejects it.
        this.executor = new ScheduledThreadPoolExecutor(1, threads, new ThreadPoolExecutor.DiscardPolicy());
    }

    void start() {
        long period = Math.max(
                SHORTEST_PERIOD_MILLIS,
                Math.min(LONGEST_PERIOD_MILLIS, settings.retention().toMillis()));
        executor.scheduleWithFixedDelay(this::run, 0, period, TimeUnit.MILLISECONDS);
    }

    void added(long bytes) {
        if (unswept.addAndGet(bytes) > settings.maxTotalSize().toBytes() / 100 && !requested.getAndSet(true)) {
            executor.execute(this::run);
        }
    }

    void stop() {
        executor.shutdownNow();
    }

    private void run() {
        // The counters are reset first, so that an artifact committed during this sweep counts towards the next.
        unswept.set(0);
        requested.set(false);
        sweep.run();
    }
}
