package dev.agenttools.internal.support;

import dev.agenttools.ToolConfig;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations. Boot's own reader takes neither fractions nor {@code none}, and counts in milliseconds. */
public final class DurationText {

    private static final Pattern BARE = Pattern.compile("\\d*\\.?\\d+(e-?\\d{1,2})?");
    private static final Pattern PART = Pattern.compile("\\G(\\d*\\.?\\d+)\\s*([a-z]+)\\s*");

    private DurationText() {}

    /**
     * Reads {@code 5s}, {@code 1.5 minutes}, {@code PT5S}, a bare number of seconds, or {@code none}.
     *
     * @throws IllegalArgumentException if the text is none of these
     */
    public static Duration parse(String text) {
        String clean = text.strip().toLowerCase(Locale.ROOT);
        if (clean.equals("none")) {
            return ToolConfig.NONE;
        }
        try {
            if (clean.startsWith("p")) {
                return Duration.ofNanos(Duration.parse(clean).toNanos());
            }
            if (BARE.matcher(clean).matches()) {
                return of(clean, TimeUnit.SECONDS);
            }
            Duration total = Duration.ZERO;
            Matcher part = PART.matcher(clean);
            while (part.find()) {
                total = total.plus(of(part.group(1), unit(part.group(2), text)));
                if (part.end() == clean.length()) {
                    return total;
                }
            }
            throw unreadable(text);
        } catch (DateTimeParseException | ArithmeticException ex) {
            throw unreadable(text);
        }
    }

    private static Duration of(String amount, TimeUnit unit) {
        return Duration.ofNanos(new BigDecimal(amount)
                .multiply(BigDecimal.valueOf(unit.toNanos(1)))
                .setScale(0, RoundingMode.UP)
                .longValueExact());
    }

    private static TimeUnit unit(String name, String text) {
        return switch (name) {
            case "ns" -> TimeUnit.NANOSECONDS;
            case "us" -> TimeUnit.MICROSECONDS;
            case "ms", "millis", "millisecond", "milliseconds" -> TimeUnit.MILLISECONDS;
            case "s", "sec", "secs", "second", "seconds" -> TimeUnit.SECONDS;
            case "m", "min", "mins", "minute", "minutes" -> TimeUnit.MINUTES;
            case "h", "hr", "hrs", "hour", "hours" -> TimeUnit.HOURS;
            case "d", "day", "days" -> TimeUnit.DAYS;
            default -> throw unreadable(text);
        };
    }

    private static IllegalArgumentException unreadable(String text) {
        return new IllegalArgumentException("'" + text + "' is not a duration. "
                + "Write a number with a unit (250ms, 5s, 2m, 1h, 7d), a bare number of seconds (0.5), or none.");
    }
}
