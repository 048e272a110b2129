package dev.agenttools.internal.cache;

import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.engine.Attempt;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Deadline;
import dev.agenttools.internal.engine.Effect;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.History;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.engine.StoppedException;
import dev.agenttools.internal.engine.WaitGraph;
import dev.agenttools.internal.output.OutputWriter;
import dev.agenttools.internal.security.SpringSecurity;
import dev.agenttools.internal.transaction.Transactions;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Answers a call with a copy of an equal call's result, whether that is cached or still under way. */
final class CacheGuard implements Guard {

    private static final Log logger = LogFactory.getLog(CacheGuard.class);

    private final String foldedName;
    private final Duration ttl;
    private final ResultCache cache;
    private final AtomicBoolean warned = new AtomicBoolean();

    CacheGuard(String foldedName, Duration ttl, ResultCache cache) {
        this.foldedName = foldedName;
        this.ttl = ttl;
        this.cache = cache;
    }

    Duration ttl() {
        return ttl;
    }

    @Override
    public Outcome intercept(Call call, Chain chain) {
        boolean shared = Boolean.TRUE.equals(call.settings().values().cacheShared());
        String owner = shared ? "" : call.context().owner().orElse(null);
        // In its own transaction, a caller must see what it has written, and nobody else may.
        if (owner == null || Transactions.isActive()) {
            return chain.proceed(call);
        }
        CacheKey key = CacheKey.of(this, call, owner, cache.maxBytes());
        // A follower waits as long as all of its own attempts could have taken.
        Deadline patience = Deadline.after(
                        call.timeout().multipliedBy(call.settings().retry().maxAttempts()))
                .orEarlier(call.deadline());
        while (!call.isCancelled()) {
            Snapshot cached = cache.get(key);
            if (cached != null) {
                return hit(key, cached);
            }
            ResultCache.Flight flight = cache.flightFor(key, new ResultCache.Scope(foldedName, owner), call);
            if (flight.leader().cancellation().equals(call.cancellation())) {
                return lead(call, chain, key, flight);
            }
            Runnable endWait = WaitGraph.beginWait(call);
            if (endWait == null) {
                // The leader may be waiting for this very call.
                return chain.proceed(call);
            }
            boolean landed = call.await(flight.result(), patience);
            endWait.run();
            if (!landed) {
                Effect effect = call.settings().readOnly() ? Effect.NONE : Effect.UNKNOWN;
                return new Outcome.Failed(call.stopped(patience, true), History.EMPTY.with(effect));
            }
            ResultCache.Shared result = flight.result().join();
            if (result.value() != null) {
                return hit(key, result.value());
            }
            if (!gaveUp(flight.leader(), result.outcome(), call)) {
                return mayShareFailure(flight.leader(), result.outcome(), call)
                        ? result.outcome()
                                .with(History.EMPTY
                                        .with(result.outcome().history().effect())
                                        .with(entry(
                                                key,
                                                false,
                                                result.outcome().history().untrustedSource())))
                        : chain.proceed(call);
            }
        }
        return Outcome.failed(StoppedException.cancelled(call));
    }

    private Outcome lead(Call call, Chain chain, CacheKey key, ResultCache.Flight flight) {
        Outcome outcome = Outcome.failed(StoppedException.cancelled(call));
        Snapshot fresh = null;
        // Another flight may have landed since the cache was asked.
        Snapshot landed = cache.get(key);
        try {
            if (landed != null) {
                return hit(key, landed);
            }
            outcome = chain.proceed(call.withRenderer(null));
            // The snapshot is taken before the leader's caller gets the value, and with it the chance to change it.
            fresh = snapshotOf(call, outcome);
            return outcome.with(outcome.history().with(entry(key, false, null)));
        } finally {
            cache.land(key, flight, fresh);
            flight.result().complete(new ResultCache.Shared(outcome, landed != null ? landed : fresh));
        }
    }

    /** Whether the leader's failure says nothing about the tool, or nothing that holds for the follower. */
    private static boolean gaveUp(Call leader, Outcome outcome, Call follower) {
        return outcome.failure() != null
                && (leader.isCancelled()
                        || outcome.history().attempts() == 0
                        || leader.deadline().hasPassed()
                        || leader.timeout().compareTo(follower.timeout()) < 0);
    }

    private static boolean mayShareFailure(Call leader, Outcome outcome, Call follower) {
        Throwable failure = outcome.failure();
        return failure != null
                && follower.context().owner().equals(leader.context().owner())
                && !SpringSecurity.isDenial(failure)
                && !(failure instanceof ToolException told && told.error().code() == ToolErrorCode.PERMISSION_DENIED);
    }

    private Outcome hit(CacheKey key, Snapshot snapshot) {
        return new Outcome.Completed(snapshot.copy(), History.EMPTY.with(entry(key, true, snapshot.untrustedSource())));
    }

    private History.CacheEntry entry(CacheKey key, boolean hit, @Nullable String untrustedSource) {
        return new History.CacheEntry(hit, untrustedSource, () -> cache.remove(key));
    }

    private @Nullable Snapshot snapshotOf(Call call, Outcome outcome) {
        Attempt attempt = outcome.history().last();
        if (!(outcome instanceof Outcome.Completed completed)
                || (attempt != null && attempt.nested().neededConfirmation())) {
            return null;
        }
        try {
            return Snapshot.of(completed.value(), cache.maxBytes(), OutputWriter::isStreamed)
                    .withUntrustedSource(outcome.history().untrustedSource());
        } catch (RuntimeException | LinkageError ex) {
            if (warned.compareAndSet(false, true)) {
                String why = ex instanceof Copier.Refusal ? ex.getMessage() : "copying it threw " + ex.getClass();
                logger.warn("A result of tool " + call.toolName() + " is not cached, because " + why
                        + ". This is logged once.");
            }
            return null;
        }
    }
}
