package dev.agenttools.internal.settings;

import dev.agenttools.ToolConfig;
import java.math.BigDecimal;
import java.time.Duration;

/** Writes durations as the settings spell them. */
public final class SettingText {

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
}
