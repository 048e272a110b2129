package dev.agenttools.internal.settings;

import dev.agenttools.ToolConfig;
import dev.agenttools.internal.support.DurationText;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.convert.ConversionException;
import org.springframework.util.Assert;
import org.springframework.util.unit.DataSize;
import org.springframework.util.unit.DataUnit;

/** Reads and writes the values of settings as people spell them. */
public final class SettingText {

    private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?)\\s*(?:([KMGT])I?)?(?:B|BYTES)?");

    private SettingText() {}

    /** For example {@code 30s}, {@code 100ms} or {@code none}. */
    public static String of(Duration duration) {
        if (duration.compareTo(ToolConfig.NONE) >= 0) {
            return "none";
        }
        return duration.toNanosPart() == 0
                ? duration.toSeconds() + "s"
                : BigDecimal.valueOf(duration.toNanos(), 6).stripTrailingZeros().toPlainString() + "ms";
    }

    /** Whether Boot's own conversion misreads values of this type, or refuses usual spellings of them. */
    public static boolean hasOwnReader(Class<?> type) {
        return type == Duration.class || type == DataSize.class || type == int.class || type == Integer.class;
    }

    /**
     * Reads the value of a setting.
     *
     * @throws IllegalArgumentException if the text is no value of the type
     */
    public static Object read(String key, Class<?> type, String text) {
        if (type == Duration.class) {
            return DurationText.parse(text);
        }
        if (type == DataSize.class) {
            return size(text);
        }
        if (hasOwnReader(type)) {
            return key.endsWith("lines") && isNone(text) ? Integer.MAX_VALUE : wholeNumber(text);
        }
        try {
            Object value = ApplicationConversionService.getSharedInstance().convert(text.strip(), type);
            Assert.notNull(value, "The value of '" + key + "' is empty.");
            return value;
        } catch (ConversionException ex) {
            throw new IllegalArgumentException("'" + text + "' is no value of '" + key + "'.", ex);
        }
    }

    public static boolean isNone(@Nullable Object value) {
        return value instanceof String text && text.strip().equalsIgnoreCase("none");
    }

    /** Boot would take YAML's 2.5 as 2. */
    private static int wholeNumber(String text) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException ex) {
            throw new IllegalArgumentException("'" + text + "' is not a whole number. Write one such as 3.", ex);
        }
    }

    private static DataSize size(String text) {
        Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
        // "16.000" is sixteen thousand in much of the world, so a fraction needs a unit.
        if (size.matches() && (size.group(2) != null || !size.group(1).contains("."))) {
            DataUnit unit = DataUnit.fromSuffix(size.group(2) == null ? "B" : size.group(2) + "B");
            BigDecimal bytes = new BigDecimal(size.group(1))
                    .multiply(BigDecimal.valueOf(DataSize.of(1, unit).toBytes()));
            return DataSize.ofBytes(
                    bytes.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
        }
        throw new IllegalArgumentException("'" + text + "' is not a size. Write one such as 16000B, 64KB or 1.5MB.");
    }
}
