package dev.agenttools.internal.engine;

import dev.agenttools.ToolConfig;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A span of time that has begun, on the monotonic clock.
 *
 * @param length the whole span in nanoseconds
 */
public record Deadline(long start, long length) {

    public static final Deadline NEVER = new Deadline(0, Long.MAX_VALUE);

    public static Deadline after(Duration span) {
        return span.compareTo(ToolConfig.NONE) >= 0
                ? NEVER
                : new Deadline(System.nanoTime(), span.isNegative() ? 0 : span.toNanos());
    }

    /** The deadline at a moment of the system clock, if there is one. */
    static Deadline at(@Nullable Instant moment) {
        return moment == null ? NEVER : after(Duration.between(Instant.now(), moment));
    }

    public boolean isNever() {
        return length == Long.MAX_VALUE;
    }

    /** The nanoseconds that are left: zero or fewer once it has passed, {@link Long#MAX_VALUE} if it never does. */
    public long remaining() {
        return isNever() ? Long.MAX_VALUE : length - (System.nanoTime() - start);
    }

    public boolean hasPassed() {
        return remaining() <= 0;
    }

    public Deadline orEarlier(Deadline other) {
        return other.isNever() || remaining() <= other.remaining() ? this : other;
    }

    /** This deadline, or a later one if less than the span is left of it. */
    public Deadline orAtLeast(Duration span) {
        return remaining() >= span.toNanos() ? this : after(span);
    }

    Deadline startedEarlier(long nanos) {
        return nanos == 0 ? this : new Deadline(start - nanos, length);
    }
}
