package dev.agenttools.internal.ratelimit;

import java.time.Duration;

/**
 * Hands out the permits of token buckets, on the store's own clock. All that it keeps of a bucket is the moment
 * {@code full} at which it will be full again, so that taking a permit is one conditional update:
 *
 * <pre>
 * wait = max(full, now) - now - limit.tolerance()
 * if wait &lt;= 0 then full = max(full, now) + limit.interval()
 * </pre>
 *
 * <p>A bucket that is full may be forgotten, and <b>no other may</b>. A store that cannot do its work throws, within a
 * bounded time. The call is then {@code unavailable}.
 */
@FunctionalInterface
public interface RateLimitStore {

    /**
     * Takes one permit, atomically for all who share the store and outside the caller's transaction.
     *
     * @param key 64 hexadecimal digits of a digest that stands for the tool and the owner
     * @return zero if a permit was taken; otherwise the time until there is one, and nothing has changed
     */
    Duration take(String key, RateLimit limit);
}
