package dev.agenttools.sample.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import dev.agenttools.Toolset;
import java.time.Instant;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** A tool whose output is too large for a model and holds a secret. It does nothing about either. */
@Component
@Toolset(name = "logs", safe = true)
class LogTools {

    private static final int LINES = 20_000;
    private static final Instant START = Instant.parse("2026-11-10T06:00:00Z");

    // Assembled here, so that no file holds anything that looks like a key.
    private static final String MADE_UP_KEY = "sk_live_" + HexFormat.of().formatHex("a made-up key".getBytes(UTF_8));

    /**
     * Reads the warehouse's log, which is long.
     *
     * @param level The least severe level to include
     */
    @AgentTool(readOnly = true)
    public Stream<String> readLog(@ToolArg(defaultValue = "INFO") Level level) {
        return IntStream.rangeClosed(1, LINES)
                .mapToObj(LogTools::entry)
                .filter(entry -> entry.level().compareTo(level) >= 0)
                .map(entry -> entry.time() + " " + entry.level() + " " + entry.message());
    }

    private static Entry entry(int line) {
        Instant time = START.plusSeconds(line);
        return switch (line) {
            case 3 -> new Entry(time, Level.WARN, "Payment service is slow, retrying with " + MADE_UP_KEY);
            case 12_345 -> new Entry(time, Level.ERROR, "Parcel PK-1002 of order 1002 is missing from its pallet");
            default -> new Entry(time, Level.INFO, "Scanned shelf " + line % 400);
        };
    }

    enum Level {
        INFO,
        WARN,
        ERROR
    }

    private record Entry(Instant time, Level level, String message) {}
}
