package dev.agenttools.internal.settings;

import dev.agenttools.ToolConfig;
import dev.agenttools.ToolExecutionContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one tool after precedence. See {@link dev.agenttools.ToolSettings} for their meaning.
 *
 * @param cacheTtl null when the tool is not cached
 * @param origins each setting's value and where it came from, by its key under an override
 */
public record EffectiveSettings(
        Duration timeout,
        ToolConfig.TimeoutMode timeoutMode,
        ToolConfig.Retry retry,
        int maxConcurrent,
        ToolConfig.Output output,
        boolean readOnly,
        boolean idempotent,
        @Nullable Duration cacheTtl,
        boolean cacheShared,
        @Nullable String rateLimit,
        boolean requiresConfirmation,
        @Nullable String confirmWhen,
        List<String> permissions,
        @Nullable String onTimeout,
        @Nullable String onError,
        boolean ignoreUnknownArguments,
        Map<String, Origin> origins) {

    /** The timeout of one attempt for a caller, whose default comes before the global one. */
    public Duration timeoutFor(ToolExecutionContext context) {
        Duration callers = context.defaultTimeout();
        return callers != null && originOf("timeout").level() == Level.GLOBAL ? callers : timeout;
    }

    /** Where a setting came from. */
    public Origin originOf(String key) {
        Origin origin = origins.get(key);
        if (origin == null) {
            throw new IllegalArgumentException("There is no setting '" + key + "'");
        }
        return origin;
    }

    /** The places that set a value, the strongest first. */
    public enum Level {
        OVERRIDE,
        DECLARATION,
        TOOLSET,
        GLOBAL
    }

    /**
     * A value and where it came from.
     *
     * @param place the property's full key, or the method or definition that declares the value
     */
    public record Origin(@Nullable Object value, Level level, String place) {}
}
