package dev.agenttools.internal.cache;

import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.cache.Flight.Outcome;
import dev.agenttools.internal.engine.AttemptTimeoutException;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Deadline;
import dev.agenttools.internal.engine.Futures;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Wait;
import dev.agenttools.internal.engine.Workers;
import dev.agenttools.internal.security.SpringSecurity;
import dev.agenttools.internal.support.Keys;
import dev.agenttools.internal.transaction.Transactions;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Answers a call with a copy of an equal call's result, whether that is cached or still under way. */
public final class CacheGuard implements Guard {

    private static final Log logger = LogFactory.getLog(CacheGuard.class);

    private final String foldedName;
    private final Duration ttl;
    private final ResultCache cache;
    private final Workers workers;
    private final Predicate<Object> isStreamed;
    private final AtomicBoolean warned = new AtomicBoolean();

    /**
     * Creates the guard of one tool.
     *
     * @param isStreamed tells the values that can be read only once
     */
    public CacheGuard(String toolName, Duration ttl, ResultCache cache, Workers workers, Predicate<Object> isStreamed) {
        this.foldedName = cache.fold(toolName);
        this.ttl = ttl;
        this.cache = cache;
        this.workers = workers;
        this.isStreamed = isStreamed;
    }

    @Override
    public CompletableFuture<@Nullable Object> intercept(Call call, Chain chain) {
        boolean shared = call.settings().cacheShared();
        String owner = shared ? null : call.context().owner().orElse(null);
        // In its own transaction, a caller must see what it has written, and nobody else may.
        if ((!shared && owner == null) || (!call.isDetached() && Transactions.isActive())) {
            return chain.proceed(call);
        }
        // A tool can read its context, so what is in there may decide the result as much as the arguments.
        ResultCache.Key key = new ResultCache.Key(
                this,
                owner,
                shared ? Set.of() : call.context().permissions(),
                call.context().attributes(),
                Keys.of(call.body().canonicalArguments()));
        if (!call.settings().readOnly() && cache.get(key) == null) {
            // This write may undo an earlier one, which must then run again when it is repeated.
            cache.dropOthers(key);
        }
        call.onDisown(() -> cache.remove(key));
        return answer(call, chain, key, null);
    }

    String foldedName() {
        return foldedName;
    }

    Duration ttl() {
        return ttl;
    }

    /** Answers from the cache, or leads or follows a flight. A call that has already waited brings its deadline. */
    private CompletableFuture<@Nullable Object> answer(
            Call call, Chain chain, ResultCache.Key key, @Nullable Deadline waiting) {
        if (call.isCancelled()) {
            throw call.cancellation();
        }
        Snapshot cached = cache.get(key);
        if (cached != null) {
            return hit(call, cached);
        }
        Flight flight = cache.flightFor(key, call);
        if (flight.leader.equals(call)) {
            return lead(call, chain, key, flight);
        }
        if (!cache.mayFollow(call, flight)) {
            return chain.proceed(call);
        }
        return follow(call, chain, key, flight, waiting != null ? waiting : patience(call));
    }

    private CompletableFuture<@Nullable Object> lead(Call call, Chain chain, ResultCache.Key key, Flight flight) {
        // Another flight may have landed since the cache was asked.
        Snapshot landed = cache.get(key);
        if (landed != null) {
            cache.land(key, flight, null);
            flight.outcome.complete(new Outcome(landed, null));
            return hit(call, landed);
        }
        // The snapshot is taken before the leader's caller gets the value, and with it the chance to change it.
        return chain.proceed(call).whenComplete((value, failure) -> {
            Snapshot snapshot = null;
            try {
                snapshot = failure == null && !call.involvesConfirmation() ? snapshotOf(call, value) : null;
            } finally {
                cache.land(key, flight, snapshot);
                flight.outcome.complete(new Outcome(snapshot, failure == null ? null : Futures.unwrap(failure)));
            }
        });
    }

    private CompletableFuture<@Nullable Object> follow(
            Call call, Chain chain, ResultCache.Key key, Flight flight, Deadline until) {
        Wait wait = new Wait(call, workers, until, () -> new AttemptTimeoutException(call, until, true));
        return wait.until(flight.outcome.copy(), outcome -> {
            Throwable failure = outcome.failure();
            if (outcome.value() != null) {
                return hit(call, outcome.value());
            }
            if (failure != null && gaveUp(flight.leader, call)) {
                return answer(call, chain, key, until);
            }
            boolean sameOwner =
                    call.context().owner().equals(flight.leader.context().owner());
            return failure != null && sameOwner && !isDenial(failure)
                    ? CompletableFuture.failedFuture(failure)
                    : chain.proceed(call);
        });
    }

    /** Whether the leader's failure says nothing about the tool, or nothing that holds for the follower. */
    private static boolean gaveUp(Call leader, Call follower) {
        return leader.isCancelled()
                || leader.attempts() == 0
                || leader.deadline().hasPassed()
                || timeoutOf(leader).compareTo(timeoutOf(follower)) < 0;
    }

    private static boolean isDenial(Throwable failure) {
        return SpringSecurity.isDenial(failure)
                || (failure instanceof ToolException told && told.error().code() == ToolErrorCode.PERMISSION_DENIED);
    }

    /** A follower waits as long as all of its own attempts could have taken. */
    private static Deadline patience(Call call) {
        return Deadline.after(
                        timeoutOf(call).multipliedBy(call.settings().retry().maxAttempts()))
                .orEarlier(call.deadline());
    }

    private static Duration timeoutOf(Call call) {
        return call.settings().timeoutFor(call.context());
    }

    private static CompletableFuture<@Nullable Object> hit(Call call, Snapshot snapshot) {
        Object copy = snapshot.copy();
        call.markCached();
        return CompletableFuture.completedFuture(copy);
    }

    private @Nullable Snapshot snapshotOf(Call call, @Nullable Object value) {
        try {
            return Snapshot.of(value, cache.maxBytes(), isStreamed);
        } catch (RuntimeException | LinkageError ex) {
            if (warned.compareAndSet(false, true)) {
                String why = ex instanceof Copier.Refusal ? ex.getMessage() : "copying it threw " + ex.getClass();
                logger.warn("A result of tool " + call.tool().name() + " is not cached, because " + why
                        + ". This is logged once.");
            }
            return null;
        }
    }
}
