package dev.agenttools.internal.springai;

import dev.agenttools.ToolException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A resume's hold on a stored run. It is renewed while the resume lives, so it lapses soon after a crash. */
final class Lease {

    static final Duration LENGTH = Duration.ofSeconds(15);
    private static final long RENEWAL_MILLIS = LENGTH.toMillis() / 5;

    private final StoredRuns runs;
    private final String key;
    private final String holder;
    private final StoredRun run;
    private final Future<?> renewal;

    Lease(StoredRuns runs, String key, String holder, StoredRun run, ScheduledExecutorService timer) {
        this.runs = runs;
        this.key = key;
        this.holder = holder;
        this.run = run;
        Runnable renew =
                () -> attempt(runs, store -> store.renew(key, holder, runs.now().plus(LENGTH)));
        this.renewal = timer.scheduleWithFixedDelay(renew, RENEWAL_MILLIS, RENEWAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** The run as it was taken. */
    StoredRun run() {
        return run;
    }

    /** Returns false if the run has been dropped, or another resume has taken it. */
    boolean save(StoredRun progress) {
        byte[] content = runs.seal(key, progress);
        Instant expiry = runs.expiryOf(progress);
        return runs.store().use(store -> store.save(key, holder, content, expiry));
    }

    void release() {
        renewal.cancel(false);
        attempt(runs, store -> store.release(key, holder));
    }

    void remove() {
        renewal.cancel(false);
        attempt(runs, store -> store.remove(key, holder));
    }

    private static void attempt(StoredRuns runs, Predicate<PausedRunStore> operation) {
        try {
            runs.store().use(operation::test);
        } catch (ToolException logged) {
            // The lease lapses as after a crash, and the next resume repeats no write.
        }
    }
}
