package dev.agenttools.internal.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.agenttools.ToolCache;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.security.SpringSecurity;
import java.time.Clock;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** The cached results of all tools, within one size, and the runs that are under way to add to them. */
public final class ResultCache implements ToolCache {

    /** About what a key and Caffeine's node take. */
    private static final int ENTRY_BYTES = 300;

    private final long maxBytes;
    private final UnaryOperator<String> fold;
    private final SingletonSupplier<Cache<Key, Snapshot>> results;
    private final Map<Key, Flight> flights = new ConcurrentHashMap<>();
    private final Map<Call, Flight> byLeader = new ConcurrentHashMap<>();

    /**
     * Creates the cache, which takes no memory before its first use.
     *
     * @param fold gives all spellings of a tool's name the same text
     */
    public ResultCache(long maxBytes, Supplier<Clock> clock, UnaryOperator<String> fold) {
        this.maxBytes = maxBytes;
        this.fold = fold;
        this.results = SingletonSupplier.of(() -> Caffeine.newBuilder()
                .maximumWeight(maxBytes)
                .weigher((Key key, Snapshot value) -> (int) Math.min(Integer.MAX_VALUE, ENTRY_BYTES + value.bytes()))
                .expireAfter(
                        Expiry.writing((Key key, Snapshot value) -> key.guard().ttl()))
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.get().millis()))
                .executor(Runnable::run)
                .build());
    }

    @Override
    public void evict(String toolName) {
        drop(ofTool(toolName));
    }

    @Override
    public void evict(String toolName, ToolExecutionContext context) {
        String owner = SpringSecurity.complete(context).owner().orElse("");
        drop(ofTool(toolName).and(key -> key.owner() == null || key.owner().equals(owner)));
    }

    @Override
    public void clear() {
        drop(key -> true);
    }

    long maxBytes() {
        return maxBytes;
    }

    String fold(String toolName) {
        return fold.apply(toolName);
    }

    @Nullable
    Snapshot get(Key key) {
        return results.obtain().getIfPresent(key);
    }

    /** Drops the other results of the key's tool and owner. */
    void dropOthers(Key key) {
        drop(other ->
                other.guard().equals(key.guard()) && Objects.equals(other.owner(), key.owner()) && !other.equals(key));
    }

    void remove(Key key) {
        results.obtain().invalidate(key);
    }

    /** The flight under way for the key, which is a new one led by this call if there was none. */
    Flight flightFor(Key key, Call call) {
        return flights.computeIfAbsent(key, absent -> byLeader.computeIfAbsent(call, Flight::new));
    }

    /** Ends a flight, and keeps its value unless the key was evicted meanwhile. */
    void land(Key key, Flight flight, @Nullable Snapshot value) {
        byLeader.remove(flight.leader);
        flights.computeIfPresent(key, (same, current) -> {
            if (!current.equals(flight)) {
                return current;
            }
            if (value != null) {
                results.obtain().put(key, value);
            }
            return null;
        });
    }

    /** Notes that a call waits for a flight, unless that flight is itself waiting for the call. */
    boolean mayFollow(Call call, Flight flight) {
        Set<Flight> enclosing = new HashSet<>();
        for (Call outer = call.parent(); outer != null; outer = outer.parent()) {
            Flight led = byLeader.get(outer);
            if (led != null) {
                enclosing.add(led);
            }
        }
        // The wait is noted before the search, so of two calls that close a cycle at once, at least one sees it.
        enclosing.forEach(led -> led.waitsFor(flight));
        return enclosing.isEmpty() || !flight.dependsOnAny(enclosing);
    }

    private Predicate<Key> ofTool(String toolName) {
        String folded = fold(toolName);
        return key -> key.guard().foldedName().equals(folded);
    }

    private void drop(Predicate<Key> keys) {
        // Flights first: one that lands before it is dropped has put its value where the second step finds it.
        flights.keySet().removeIf(keys);
        results.obtain().asMap().keySet().removeIf(keys);
    }

    /**
     * What a result is kept under.
     *
     * @param guard stands for the tool, so that one which is registered again starts with no results
     * @param owner null if all owners share the result
     */
    record Key(
            CacheGuard guard,
            @Nullable String owner,
            Set<String> permissions,
            Map<Class<?>, Object> attributes,
            String arguments) {}
}
