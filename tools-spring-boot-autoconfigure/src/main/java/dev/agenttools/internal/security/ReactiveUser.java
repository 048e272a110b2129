package dev.agenttools.internal.security;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.ReactiveSecurityContextHolderThreadLocalAccessor;
import org.springframework.security.core.context.SecurityContext;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The authentication of a Reactor context, as Spring Security puts it on a thread when contexts are propagated. This
 * class is loaded only where both are present.
 */
final class ReactiveUser {

    private static final Duration TIME_TO_LOAD = Duration.ofSeconds(10);
    private static final ReactiveSecurityContextHolderThreadLocalAccessor THREAD =
            new ReactiveSecurityContextHolderThreadLocalAccessor();

    private ReactiveUser() {}

    /** An event loop must not wait for a session store, so there it is null until something has loaded it. */
    static @Nullable Authentication current() {
        Mono<SecurityContext> source = THREAD.getValue();
        if (source == null) {
            return null;
        }
        SecurityContext context =
                Schedulers.isInNonBlockingThread() ? source.toFuture().getNow(null) : source.block(TIME_TO_LOAD);
        return context == null ? null : context.getAuthentication();
    }

    /** Runs an action as nobody. */
    static <T> T without(Supplier<T> action) {
        Mono<SecurityContext> original = THREAD.getValue();
        if (original == null) {
            return action.get();
        }
        THREAD.setValue();
        try {
            return action.get();
        } finally {
            THREAD.setValue(original);
        }
    }
}
