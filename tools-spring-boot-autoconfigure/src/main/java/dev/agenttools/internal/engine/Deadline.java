package dev.agenttools.internal.engine;

import dev.agenttools.ToolConfig;
import java.time.Duration;

/**
 * A span of time that has begun, on the monotonic clock.
 *
 * @param length the whole span in nanoseconds
 */
public record Deadline(long start, long length) {

    static final Deadline NEVER = new Deadline(0, Long.MAX_VALUE);

    public static Deadline after(Duration span) {
        return span.compareTo(ToolConfig.NONE) >= 0
                ? NEVER
                : new Deadline(System.nanoTime(), span.isNegative() ? 0 : span.toNanos());
    }

    /** Whether it never passes. */
    boolean isNever() {
        return length == Long.MAX_VALUE;
    }

    /** The nanoseconds that are left: zero or fewer once it has passed, {@link Long#MAX_VALUE} if it never does. */
    public long remaining() {
        return isNever() ? Long.MAX_VALUE : length - (System.nanoTime() - start);
    }

    /** Whether the time is up. */
    public boolean hasPassed() {
        return remaining() <= 0;
    }

    public Deadline orEarlier(Deadline other) {
        return other.isNever() || remaining() <= other.remaining() ? this : other;
    }
}
