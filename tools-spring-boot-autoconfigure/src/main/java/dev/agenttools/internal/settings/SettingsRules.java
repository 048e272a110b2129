package dev.agenttools.internal.settings;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import dev.agenttools.internal.output.OutputLimits;
import dev.agenttools.internal.settings.EffectiveSettings.Level;
import dev.agenttools.internal.settings.EffectiveSettings.Origin;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/** The values that settings may have, alone and together. */
final class SettingsRules {

    private static final DataSize LARGEST_TEXT = DataSize.ofGigabytes(1);

    private static final Rule COUNT = new Rule(value -> (Integer) value >= 1, "Use 1 or more.");
    private static final Rule PAUSE = new Rule(
            value -> !((Duration) value).isNegative() && !value.equals(ToolConfig.NONE),
            "Use a duration such as 100ms, or 0.");
    private static final Rule SPAN = new Rule(
            value -> ((Duration) value).compareTo(Duration.ZERO) > 0,
            "Use more than zero, such as 30s, or 'none' for no limit.");
    private static final Rule SIZE = new Rule(value -> ((DataSize) value).toBytes() > 0, "Use more than 0B.");

    private static final Map<String, Rule> RULES = Map.ofEntries(
            Map.entry("timeout", SPAN),
            Map.entry("retry.max-attempts", COUNT),
            Map.entry("retry.initial-delay", PAUSE),
            Map.entry("retry.max-delay", PAUSE),
            Map.entry(
                    "retry.multiplier",
                    new Rule(value -> (Double) value >= 1 && Double.isFinite((Double) value), "Use 1 or more.")),
            Map.entry("max-concurrent", COUNT),
            Map.entry("cache-ttl", new Rule(value -> !((Duration) value).isNegative(), "Use a duration such as 1m.")),
            Map.entry("output.limit", textSize(OutputLimits.SMALLEST)),
            Map.entry("output.max-lines", COUNT),
            Map.entry("output.stream-cap", SIZE),
            Map.entry("max-nesting", COUNT),
            Map.entry("arguments.max-size", textSize(2)),
            Map.entry("arguments.max-depth", COUNT),
            Map.entry("artifacts.retention", SPAN),
            Map.entry("artifacts.max-total-size", SIZE),
            Map.entry("approvals.ttl", SPAN),
            Map.entry("approvals.max-pending", COUNT),
            Map.entry("approvals.max-pending-per-owner", COUNT),
            Map.entry("cache.max-size", SIZE),
            Map.entry("jdbc.timeout", SPAN));

    private static final Map<String, String> GLOBAL_PLACES = Stream.concat(
                    RULES.keySet().stream().filter(key -> !key.equals("cache-ttl")),
                    Stream.of("timeout-mode", "output.direction"))
            .collect(Collectors.toMap(key -> key, key -> ToolConfig.PREFIX + "." + key));

    private SettingsRules() {}

    /** The global key of a setting, or "default" if it can only be set per tool or toolset. */
    static String globalPlace(String key) {
        return GLOBAL_PLACES.getOrDefault(key, "default");
    }

    static void check(String key, @Nullable Object value, String place) {
        Rule rule = RULES.get(key);
        if (rule != null && value != null && !rule.allows().test(value)) {
            String text = value instanceof Duration duration ? SettingText.of(duration) : value.toString();
            throw new InvalidToolException(place, "'%s' cannot be %s.".formatted(key, text), rule.fix());
        }
    }

    /** Checks the settings that no tool can override. */
    static void checkGlobal(ToolConfig config) {
        Map.<String, Object>ofEntries(
                        Map.entry("output.stream-cap", config.output().streamCap()),
                        Map.entry("max-nesting", config.maxNesting()),
                        Map.entry("arguments.max-size", config.arguments().maxSize()),
                        Map.entry("arguments.max-depth", config.arguments().maxDepth()),
                        Map.entry("artifacts.retention", config.artifacts().retention()),
                        Map.entry("artifacts.max-total-size", config.artifacts().maxTotalSize()),
                        Map.entry("approvals.ttl", config.approvals().ttl()),
                        Map.entry("approvals.max-pending", config.approvals().maxPending()),
                        Map.entry(
                                "approvals.max-pending-per-owner",
                                config.approvals().maxPendingPerOwner()),
                        Map.entry("cache.max-size", config.cache().maxSize()),
                        Map.entry("jdbc.timeout", config.jdbc().timeout()))
                .forEach((key, value) -> check(key, value, globalPlace(key)));
    }

    /** Refuses retries or caching that are asked of this very tool, if it is not safe to repeat or skip. */
    static void checkRepeats(String tool, EffectiveSettings settings) {
        if (settings.readOnly() || settings.idempotent()) {
            return;
        }
        Origin attempts = settings.originOf("retry.max-attempts");
        if (isForOneTool(attempts) && attempts.value() instanceof Integer count && count > 1) {
            throw notRepeatable(tool, attempts, "a retry could repeat its side effect", "the retries");
        }
        Origin ttl = settings.originOf("cache-ttl");
        if (isForOneTool(ttl) && ttl.value() instanceof Duration duration && asksForCaching(duration)) {
            throw notRepeatable(tool, ttl, "a cache hit would skip its side effect", "the caching");
        }
    }

    static boolean asksForCaching(Duration ttl) {
        return !ttl.isZero() && !ttl.equals(ToolConfig.NONE);
    }

    private static boolean isForOneTool(Origin origin) {
        return origin.level() == Level.OVERRIDE || origin.level() == Level.DECLARATION;
    }

    private static InvalidToolException notRepeatable(String tool, Origin origin, String harm, String what) {
        return new InvalidToolException(
                origin.place(),
                "Tool '%s' is neither read-only nor idempotent, so %s.".formatted(tool, harm),
                "Declare it readOnly or idempotent if it is, or remove %s.".formatted(what));
    }

    private static Rule textSize(int smallest) {
        return new Rule(
                value -> ((DataSize) value).toBytes() >= smallest && ((DataSize) value).compareTo(LARGEST_TEXT) <= 0,
                "Use a size from " + smallest + "B to 1GB.");
    }

    private record Rule(Predicate<Object> allows, String fix) {}
}
