package dev.agenttools.internal.ratelimit;

import dev.agenttools.InvalidToolException;
import dev.agenttools.internal.support.DurationText;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A bucket that holds a number of permits, and refills evenly over a period. */
public record RateLimit(int permits, Duration period) {

    private static final Pattern TEXT =
            Pattern.compile("(\\d{1,9})\\s*(?:(?:calls?|requests?)\\s*)?(?:/|per\\b|every\\b)\\s*(\\S.*)");
    private static final Duration LONGEST = Duration.ofDays(366);

    public RateLimit {
        if (permits < 1) {
            throw new IllegalArgumentException("It allows no call at all.");
        }
        if (period.compareTo(LONGEST) > 0 || period.compareTo(Duration.of(permits, ChronoUnit.MICROS)) < 0) {
            throw new IllegalArgumentException("The period must be from a microsecond per call to 366 days.");
        }
    }

    /**
     * Reads {@code 10/1m}, {@code 10/min} or {@code 10 per minute}.
     *
     * @return null for {@code none}
     * @throws InvalidToolException if the text is no rate limit
     */
    static @Nullable RateLimit read(String text, String place) {
        try {
            return parse(text);
        } catch (IllegalArgumentException ex) {
            throw new InvalidToolException(
                    place,
                    "'" + text + "' is not a rate limit. " + ex.getMessage(),
                    "Write it like 10/1m, 10/min or 10 per minute, or none.");
        }
    }

    private static @Nullable RateLimit parse(String text) {
        String clean = text.strip().toLowerCase(Locale.ROOT);
        if (clean.equals("none")) {
            return null;
        }
        Matcher parts = TEXT.matcher(clean);
        if (!parts.matches()) {
            throw new IllegalArgumentException("It is not a number of calls and a period.");
        }
        return new RateLimit(Integer.parseInt(parts.group(1)), periodOf(parts.group(2)));
    }

    private static Duration periodOf(String text) {
        try {
            return DurationText.parse(text.chars().allMatch(Character::isLetter) ? "1" + text : text);
        } catch (IllegalArgumentException ex) {
            throw new IllegalArgumentException("'" + text + "' is not a period.", ex);
        }
    }

    /** The time in which one permit comes back, in whole microseconds. */
    public Duration interval() {
        return Duration.of(period.toNanos() / 1_000 / permits, ChronoUnit.MICROS);
    }

    /** How far a bucket may be from full and still have a permit, in whole microseconds. */
    public Duration tolerance() {
        return Duration.ofNanos(interval().toNanos() * (permits - 1));
    }
}
