package dev.agenttools.internal.cache;

import dev.agenttools.internal.engine.Call;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The run of a cached tool for one call, the leader, whose outcome equal calls wait for. */
final class Flight {

    final Call leader;
    final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

    /** The flights that calls made by the leader's tool have waited for. */
    private final Set<Flight> awaited = ConcurrentHashMap.newKeySet();

    Flight(Call leader) {
        this.leader = leader;
    }

    void waitsFor(Flight other) {
        awaited.add(other);
    }

    /** Whether this flight is one of the others, or cannot end before one of them does. */
    boolean dependsOnAny(Set<Flight> others) {
        return dependsOnAny(others, new HashSet<>());
    }

    private boolean dependsOnAny(Set<Flight> others, Set<Flight> visited) {
        return !outcome.isDone()
                && visited.add(this)
                && (others.contains(this) || awaited.stream().anyMatch(next -> next.dependsOnAny(others, visited)));
    }

    /**
     * How a flight ended.
     *
     * @param value null for a failure, and for a value that must not be shared
     */
    record Outcome(@Nullable Snapshot value, @Nullable Throwable failure) {}
}
