package dev.agenttools.internal.ratelimit;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.springframework.util.Assert;

/**
 * Keeps rate limits in this instance's memory: up to a million buckets that are not full, and no more than fit in a
 * quarter of the heap. Dropping such a bucket would reset its limit, so a new one is refused when there is no room.
 */
public final class LocalRateLimitStore implements RateLimitStore {

    private static final int BUCKET_BYTES = 96;
    private static final long MOST_BUCKETS =
            Math.min(1 << 20, Runtime.getRuntime().maxMemory() / 4 / BUCKET_BYTES);
    private static final long FIRST_SWEEP = 1_024;
    private static final long SWEEP_PAUSE = TimeUnit.SECONDS.toNanos(1);

    private final Supplier<Clock> clock;

    /** The moment at which each bucket is full again. */
    private final Map<Long, Long> fullAt = new ConcurrentHashMap<>();

    private volatile long sweepAtSize = FIRST_SWEEP;
    private long sweptAt;

    public LocalRateLimitStore(Supplier<Clock> clock) {
        this.clock = clock;
    }

    @Override
    public Duration take(String key, RateLimit limit) {
        // Two keys that agree in these 64 bits would share a bucket, which errs on the strict side.
        long id = HexFormat.fromHexDigitsToLong(key, 0, 16);
        if (fullAt.size() >= sweepAtSize && !fullAt.containsKey(id)) {
            makeRoom();
        }
        AtomicLong wait = new AtomicLong();
        fullAt.compute(id, (same, full) -> {
            // The clock is read in here, or a thread with an older reading could be refused the last permit.
            long now = now();
            long from = full == null ? now : Math.max(full, now);
            wait.set(Math.max(0, from - now - limit.tolerance().toNanos()));
            return wait.get() > 0 ? from : from + limit.interval().toNanos();
        });
        return Duration.ofNanos(wait.get());
    }

    private synchronized void makeRoom() {
        long now = now();
        // At its largest, a map that is swept for every new bucket would make each call slow.
        if (fullAt.size() >= sweepAtSize && (sweepAtSize < MOST_BUCKETS || Math.abs(now - sweptAt) >= SWEEP_PAUSE)) {
            fullAt.values().removeIf(full -> full <= now);
            sweptAt = now;
            sweepAtSize = Math.min(MOST_BUCKETS, Math.max(FIRST_SWEEP, 2L * fullAt.size()));
        }
        Assert.state(fullAt.size() < MOST_BUCKETS, "Too many owners are using rate-limited tools to take on another");
    }

    private long now() {
        return ChronoUnit.NANOS.between(Instant.EPOCH, clock.get().instant());
    }
}
