package dev.agenttools.internal.mcp;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * A session with one server for each user's token. Servers tie a session to whoever opened it, and keep state in it, so
 * users must not share the application's.
 */
final class UserSessions {

    private final Function<String, Connection> open;

    /** Each session has an HTTP client, and so a thread. */
    private final Cache<String, Connection> byToken = Caffeine.newBuilder()
            .maximumSize(200)
            .expireAfterAccess(Duration.ofMinutes(5))
            .scheduler(Scheduler.systemScheduler())
            .<String, Connection>removalListener(
                    (token, session, cause) -> closeWhenIdle(Objects.requireNonNull(session)))
            .build();

    UserSessions(Function<String, Connection> open) {
        this.open = open;
    }

    /** The token's session, which starts with its first call. */
    Connection of(String token) {
        Connection session = byToken.get(token, open);
        if (session.failure() == null) {
            return session;
        }
        byToken.asMap().remove(token, session);
        return byToken.get(token, open);
    }

    void close(Throwable reason) {
        byToken.asMap().values().forEach(session -> session.close(reason));
        byToken.invalidateAll();
    }

    private static void closeWhenIdle(Connection session) {
        if (session.hasCalls()) {
            CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS).execute(() -> closeWhenIdle(session));
        } else {
            session.close(new CancellationException("The session is no longer used"));
        }
    }
}
