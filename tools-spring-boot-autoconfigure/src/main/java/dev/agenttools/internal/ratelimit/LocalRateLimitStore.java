package dev.agenttools.internal.ratelimit;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps rate limits in this instance's memory: up to 1.5 million buckets that are not full, in 32 MB. Dropping such a
 * bucket would reset its limit, so a new one is refused when there is no room. A bucket is two numbers in an array,
 * because an object for each would make that room several times smaller.
 */
public final class LocalRateLimitStore implements RateLimitStore {

    private static final int TABLES = 64;
    private static final int MOST_SLOTS = 1 << 15;
    private static final long SWEEP_PAUSE = TimeUnit.SECONDS.toNanos(1);

    private final Supplier<Clock> clock;
    private final Table[] tables = Stream.generate(Table::new).limit(TABLES).toArray(Table[]::new);

    public LocalRateLimitStore(Supplier<Clock> clock) {
        this.clock = clock;
    }

    @Override
    public Duration take(String key, RateLimit limit) {
        // Two keys that agree in these bits would share a bucket, which errs on the strict side.
        Table table = tables[HexFormat.fromHexDigits(key, 16, 18) % TABLES];
        long id = HexFormat.fromHexDigitsToLong(key, 0, 16) | Long.MIN_VALUE;
        return Duration.ofNanos(table.take(id, limit, clock.get()));
    }

    @Override
    public boolean blocks() {
        return false;
    }

    /** A hash table with linear probing, in which the id zero marks a free slot. */
    private static final class Table {

        private long[] ids = new long[4];
        private long[] fullAt = new long[4];
        private int size;
        private long sweptAt;

        // The clock is read under the monitor, or a thread with an older reading could be refused the last permit.
        synchronized long take(long id, RateLimit limit, Clock clock) {
            Instant instant = clock.instant();
            long now = TimeUnit.SECONDS.toNanos(instant.getEpochSecond()) + instant.getNano();
            int slot = slotOf(id);
            if (ids[slot] == 0) {
                makeRoom(now);
                slot = put(id, now);
            }
            long from = Math.max(fullAt[slot], now);
            long wait = from - now - limit.tolerance().toNanos();
            if (wait > 0) {
                return wait;
            }
            fullAt[slot] = from + limit.interval().toNanos();
            return 0;
        }

        private void makeRoom(long now) {
            // At its largest, a table that is swept for every new bucket would make each call slow.
            if (isCrowded() && (ids.length < MOST_SLOTS || Math.abs(now - sweptAt) >= SWEEP_PAUSE)) {
                sweep(now);
            }
            if (isCrowded()) {
                throw new IllegalStateException("Too many owners are using rate-limited tools to take on another");
            }
        }

        private void sweep(long now) {
            long[] oldIds = ids;
            long[] oldFullAt = fullAt;
            int live = 0;
            for (int i = 0; i < oldIds.length; i++) {
                live += oldIds[i] != 0 && oldFullAt[i] > now ? 1 : 0;
            }
            ids = new long[Math.min(MOST_SLOTS, Integer.highestOneBit(live + 1) * 4)];
            fullAt = new long[ids.length];
            size = 0;
            sweptAt = now;
            for (int i = 0; i < oldIds.length; i++) {
                if (oldIds[i] != 0 && oldFullAt[i] > now) {
                    put(oldIds[i], oldFullAt[i]);
                }
            }
        }

        private boolean isCrowded() {
            return size >= ids.length / 4 * 3;
        }

        private int put(long id, long full) {
            int slot = slotOf(id);
            ids[slot] = id;
            fullAt[slot] = full;
            size++;
            return slot;
        }

        private int slotOf(long id) {
            int mask = ids.length - 1;
            int slot = (int) id & mask;
            while (ids[slot] != 0 && ids[slot] != id) {
                slot = (slot + 1) & mask;
            }
            return slot;
        }
    }
}
