package dev.agenttools.internal.ratelimit;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.GuardSupport;
import dev.agenttools.internal.engine.StoreTime;
import dev.agenttools.internal.settings.EffectiveSettings;
import dev.agenttools.internal.support.Keys;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Charges a call's owner one permit. It sits inside the cache and outside retry, so hits and retries cost none. */
public final class RateLimitGuard implements Guard {

    private final RateLimit limit;

    /** Part of the key, so that instances with different limits during a deployment do not refill each other's. */
    private final String limitText;

    private final Supplier<RateLimitStore> store;
    private final GuardSupport support;

    private RateLimitGuard(RateLimit limit, Supplier<RateLimitStore> store, GuardSupport support) {
        this.limit = limit;
        this.limitText = limit.permits() + "/" + limit.period();
        this.store = store;
        this.support = support;
    }

    /**
     * The guard of a tool, or null if it has no limit.
     *
     * @throws InvalidToolException if the limit cannot be read
     */
    public static @Nullable Guard of(EffectiveSettings settings, Supplier<RateLimitStore> store, GuardSupport support) {
        String text = settings.rateLimit();
        RateLimit limit = text == null
                ? null
                : RateLimit.read(text, settings.originOf("rate-limit").place());
        return limit == null ? null : new RateLimitGuard(limit, store, support);
    }

    /** Reads every configured limit, so that a mistake shows even if its tool only comes later or overrides it. */
    public static void checkAll(ToolConfig config) {
        Map.of("overrides", config.overrides(), "toolsets", config.toolsets())
                .forEach((group, layers) -> layers.forEach((name, settings) -> {
                    String text = settings.rateLimit();
                    if (text != null && !text.isBlank()) {
                        RateLimit.read(text, String.join(".", ToolConfig.PREFIX, group, name, "rate-limit"));
                    }
                }));
    }

    @Override
    public CompletableFuture<@Nullable Object> intercept(Call call, Chain chain) {
        if (call.isCancelled()) {
            throw call.cancellation();
        }
        String tool = call.tool().name();
        String key = Keys.of(
                tool,
                call.context().owner().orElse(""),
                Objects.requireNonNullElse(call.context().tenantId(), ""),
                limitText);
        Duration wait = support.withStore(
                "rate limits",
                ", so the tool did not run",
                () -> StoreTime.within(call, () -> store.get().take(key, limit)));
        if (wait.isZero()) {
            return chain.proceed(call);
        }
        long seconds = wait.toSeconds() + (wait.toNanosPart() > 0 ? 1 : 0);
        String message = "Tool " + tool + " has been called too often and did not run. Wait " + seconds
                + (seconds == 1 ? " second" : " seconds") + " before you call it again.";
        throw new ToolException(
                new ToolError(ToolErrorCode.RATE_LIMITED, message).with("retry_after_seconds", seconds));
    }

    @Override
    public boolean blocks() {
        return store.get().blocks();
    }
}
