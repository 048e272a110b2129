package dev.agenttools.internal.ratelimit;

import dev.agenttools.ToolConfig;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.StoreAccess;
import dev.agenttools.internal.observation.FailureLog;
import dev.agenttools.internal.settings.EffectiveSettings;
import dev.agenttools.internal.settings.SettingsResolver;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Builds each tool's rate limit guard. */
public final class RateLimits {

    private final Supplier<RateLimitStore> store;
    private final FailureLog log;

    /** Reads every configured limit, so that a mistake shows even if its tool only comes later or overrides it. */
    public RateLimits(ToolConfig config, Supplier<RateLimitStore> store, FailureLog log) {
        this.store = store;
        this.log = log;
        SettingsResolver.forEachLayer(config, (place, settings) -> {
            if (StringUtils.hasText(settings.rateLimit())) {
                RateLimit.read(settings.rateLimit(), place + ".rate-limit");
            }
        });
    }

    /**
     * The guard of a tool, or null if it has no limit.
     *
     * @throws InvalidToolException if the limit cannot be read
     */
    public @Nullable Guard guardFor(EffectiveSettings settings) {
        String text = settings.values().rateLimit();
        RateLimit limit = text == null
                ? null
                : RateLimit.read(text, settings.originOf("rate-limit").place());
        return limit == null ? null : new RateLimitGuard(limit, new StoreAccess<>("rate limits", store, log));
    }
}
