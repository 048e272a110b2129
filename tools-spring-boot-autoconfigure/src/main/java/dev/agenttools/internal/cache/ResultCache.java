package dev.agenttools.internal.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.agenttools.ToolCache;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.settings.EffectiveSettings;
import dev.agenttools.internal.support.Names;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * The cached results of all tools, within one size, and the runs that are under way to add to them.
 *
 * <p>Evicting looks at no key. Each result has the {@link Generation} of its tool and owner, and counts as absent once
 * that has been replaced.
 */
public final class ResultCache implements ToolCache {

    /** About what a key, a generation and Caffeine's nodes take. */
    private static final int ENTRY_BYTES = 600;

    private final long maxBytes;
    private final UnaryOperator<ToolExecutionContext> callers;
    private final SingletonSupplier<Cache<CacheKey, Entry>> results;
    private final Map<CacheKey, Flight> flights = new ConcurrentHashMap<>();

    /** The current token of each tool and of each of its owners. One goes when no result or flight has it any more. */
    private final SingletonSupplier<Cache<Scope, Object>> tokens = SingletonSupplier.of(
            () -> Caffeine.newBuilder().weakValues().executor(Runnable::run).build());

    /** Creates the cache, which takes no memory before its first use. */
    public ResultCache(long maxBytes, Supplier<Clock> clock, UnaryOperator<ToolExecutionContext> callers) {
        this.callers = callers;
        this.maxBytes = maxBytes;
        this.results = SingletonSupplier.of(() -> Caffeine.newBuilder()
                .maximumWeight(maxBytes)
                .weigher((CacheKey key, Entry entry) -> (int) Math.min(Integer.MAX_VALUE, key.bytes() + entry.bytes()))
                .expireAfter(Expiry.writing(
                        (CacheKey key, Entry entry) -> key.guard().ttl()))
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.get().millis()))
                .executor(Runnable::run)
                .build());
    }

    /** The guard of a tool, or null if it is not cached. */
    public @Nullable Guard guardFor(ToolDefinition tool, EffectiveSettings settings) {
        Duration ttl = settings.values().cacheTtl();
        return ttl == null ? null : new CacheGuard(Names.fold(tool.name()), ttl, this);
    }

    @Override
    public void evict(String toolName) {
        evict(new Scope(Names.fold(toolName), null));
    }

    @Override
    public void evict(String toolName, ToolExecutionContext context) {
        evict(new Scope(Names.fold(toolName), ""));
        callers.apply(context).owner().ifPresent(owner -> evict(new Scope(Names.fold(toolName), owner)));
    }

    @Override
    public void clear() {
        tokens.obtain().invalidateAll();
        results.obtain().invalidateAll();
    }

    /** About how much memory the results take. */
    public long bytes() {
        return results.obtain()
                .policy()
                .eviction()
                .map(eviction -> eviction.weightedSize().orElse(0))
                .orElse(0L);
    }

    long maxBytes() {
        return maxBytes;
    }

    @Nullable
    Snapshot get(CacheKey key) {
        Entry entry = results.obtain().getIfPresent(key);
        return entry != null && isCurrent(entry.generation()) ? entry.value() : null;
    }

    void remove(CacheKey key) {
        results.obtain().invalidate(key);
    }

    /** The flight under way for the key, which is a new one led by this call if there was none. */
    Flight flightFor(CacheKey key, Scope scope, Call call) {
        return flights.compute(key, (same, current) -> {
            if (current != null && isCurrent(current.generation())) {
                return current;
            }
            if (!call.settings().readOnly() && get(key) == null) {
                // This write may undo an earlier one, which must then run again when it is repeated.
                evict(scope);
            }
            Generation generation = new Generation(scope, tokenOf(new Scope(scope.tool(), null)), tokenOf(scope));
            return new Flight(call, generation, new CompletableFuture<>());
        });
    }

    /** Ends a flight, and keeps its value unless that was evicted meanwhile. */
    void land(CacheKey key, Flight flight, @Nullable Snapshot value) {
        if (isCurrent(flight.generation())) {
            if (value != null) {
                results.obtain().put(key, new Entry(value, flight.generation()));
            }
        } else if (!flight.leader().settings().readOnly()) {
            // This write has ended after a later one began, and may have undone it.
            evict(flight.generation().scope());
        }
        flights.remove(key, flight);
    }

    private void evict(Scope scope) {
        tokens.obtain().invalidate(scope);
    }

    private Object tokenOf(Scope scope) {
        return tokens.obtain().get(scope, absent -> new Object());
    }

    private boolean isCurrent(Generation generation) {
        Cache<Scope, Object> current = tokens.obtain();
        return generation.ofOwner().equals(current.getIfPresent(generation.scope()))
                && generation
                        .ofTool()
                        .equals(current.getIfPresent(
                                new Scope(generation.scope().tool(), null)));
    }

    /**
     * The results that are evicted together.
     *
     * @param tool its folded name
     * @param owner empty for results that all owners share, and null for all of the tool's
     */
    record Scope(String tool, @Nullable String owner) {}

    /** The tokens that were current when a run began. */
    record Generation(Scope scope, Object ofTool, Object ofOwner) {}

    /** The run of a cached tool for one call, the leader, whose result equal calls wait for. */
    record Flight(Call leader, Generation generation, CompletableFuture<Shared> result) {}

    /**
     * How a flight has ended.
     *
     * @param value null for a failure, and for a value that must not be shared
     */
    record Shared(Outcome outcome, @Nullable Snapshot value) {}

    private record Entry(Snapshot value, Generation generation) {

        long bytes() {
            return ENTRY_BYTES
                    + value.bytes()
                    + 2L * String.valueOf(generation.scope().owner()).length();
        }
    }
}
