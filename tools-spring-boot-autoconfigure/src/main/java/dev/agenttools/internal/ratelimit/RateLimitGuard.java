package dev.agenttools.internal.ratelimit;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.engine.StoreAccess;
import dev.agenttools.internal.support.Keys;
import java.time.Duration;
import java.util.Objects;

/** Charges a call's owner one permit. It sits inside the cache and outside retry, so hits and retries cost none. */
final class RateLimitGuard implements Guard {

    private final RateLimit limit;

    /** Part of the key, so that instances with different limits during a deployment do not refill each other's. */
    private final String limitText;

    private final StoreAccess<RateLimitStore> store;

    RateLimitGuard(RateLimit limit, StoreAccess<RateLimitStore> store) {
        this.limit = limit;
        this.limitText = limit.permits() + "/" + limit.period();
        this.store = store;
    }

    @Override
    public Outcome intercept(Call call, Chain chain) {
        RateLimitOwner charged =
                call.context().userId() == null ? call.context().get(RateLimitOwner.class) : null;
        String key = Keys.of(
                call.toolName(),
                charged != null ? charged.key() : call.context().owner().orElse(""),
                Objects.requireNonNullElse(call.context().tenantId(), ""),
                limitText);
        Duration wait = store.useFor(call, permits -> permits.take(key, limit));
        if (wait.isZero()) {
            return chain.proceed(call);
        }
        long seconds = wait.toSeconds() + (wait.toNanosPart() > 0 ? 1 : 0);
        String message = "Tool " + call.toolName() + " has been called too often and did not run. Wait " + seconds
                + (seconds == 1 ? " second" : " seconds") + " before you call it again.";
        return Outcome.refused(new ToolError(ToolErrorCode.RATE_LIMITED, message).with("retry_after_seconds", seconds));
    }
}
