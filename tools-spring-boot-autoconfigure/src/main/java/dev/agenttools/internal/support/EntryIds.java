package dev.agenttools.internal.support;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * Makes the ids of the journal's entries: UUIDs that start with their time, so that one index serves to find, page and
 * sweep them. The rest is 48 random bits for this process, and a count.
 */
public final class EntryIds {

    private static final Pattern FORM = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Instant LATEST = Instant.ofEpochMilli((1L << 47) - 1);
    private static final AtomicInteger COUNT = new AtomicInteger();

    private EntryIds() {}

    public static String next(long millis) {
        long process = Seed.BITS;
        return new UUID(
                        millis << 16 | (process & 0xffff),
                        (process & 0xffffffff00000000L) | Integer.toUnsignedLong(COUNT.incrementAndGet()))
                .toString();
    }

    /** What sorts after the ids of all earlier times, and before all others. */
    public static String firstAt(Instant time) {
        long millis = time.isBefore(Instant.EPOCH)
                ? 0
                : (time.isAfter(LATEST) ? LATEST : time.plusNanos(999_999)).toEpochMilli();
        return new UUID(millis << 16, 0).toString();
    }

    public static boolean isValid(String id) {
        return FORM.matcher(id).matches();
    }

    /** Loaded for the first id, so that an application without writes seeds no generator. */
    private static final class Seed {
        static final long BITS = new SecureRandom().nextLong();
    }
}
