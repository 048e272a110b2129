package dev.agenttools.internal.engine;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Works out how long each part of one call may take. */
final class AttemptDeadlines {

    private static final Duration LEAST_FOR_SERIALIZING = Duration.ofSeconds(1);

    private final Duration timeout;
    private final Deadline whole;
    private volatile @Nullable Deadline last;

    AttemptDeadlines(Duration timeout, Deadline whole) {
        this.timeout = timeout;
        this.whole = whole;
    }

    /** For an attempt that starts now. */
    Deadline next() {
        return Deadline.after(timeout).orEarlier(whole);
    }

    void started(Deadline attempt) {
        last = attempt;
    }

    /** For reading the result: that of the attempt which gave it. */
    Deadline reading() {
        Deadline attempt = last;
        return attempt != null ? attempt : next();
    }

    /** For serializing the result. A tool that was in time does not fail for a cold serializer. */
    Deadline serializing() {
        Deadline reading = reading();
        return reading.remaining() >= LEAST_FOR_SERIALIZING.toNanos()
                ? reading
                : Deadline.after(LEAST_FOR_SERIALIZING).orEarlier(whole);
    }
}
