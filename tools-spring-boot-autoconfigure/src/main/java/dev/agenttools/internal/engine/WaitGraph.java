package dev.agenttools.internal.engine;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which tools are waiting for which at this moment. A nested call that waits for a slot, or for an equal call's result,
 * holds up all the tools that it is nested in, so it must not wait for one of those.
 */
public final class WaitGraph {

    /** For each tool, the tools that its nested calls wait for, and how many do. The class's monitor guards it. */
    private static final Map<Capacity, Map<Capacity, Integer>> EDGES = new HashMap<>();

    private WaitGraph() {}

    /** Notes that a call begins to wait for other runs of its tool. Returns what ends that, or null if it would deadlock. */
    public static @Nullable Runnable beginWait(Call call) {
        Set<Capacity> heldUp = new HashSet<>();
        for (Attempt parent = call.parent();
                parent != null;
                parent = parent.call().parent()) {
            heldUp.add(parent.call().tool().capacity());
        }
        if (heldUp.isEmpty()) {
            return () -> {};
        }
        Capacity awaited = call.tool().capacity();
        synchronized (WaitGraph.class) {
            if (leadsTo(awaited, heldUp, new HashSet<>())) {
                return null;
            }
            count(heldUp, awaited, 1);
        }
        return () -> count(heldUp, awaited, -1);
    }

    private static boolean leadsTo(Capacity tool, Set<Capacity> targets, Set<Capacity> visited) {
        return targets.contains(tool)
                || (visited.add(tool)
                        && EDGES.getOrDefault(tool, Map.of()).keySet().stream()
                                .anyMatch(next -> leadsTo(next, targets, visited)));
    }

    private static synchronized void count(Set<Capacity> heldUp, Capacity awaited, int change) {
        for (Capacity tool : heldUp) {
            Map<Capacity, Integer> waits = EDGES.computeIfAbsent(tool, unused -> new HashMap<>());
            if (waits.merge(awaited, change, Integer::sum) == 0) {
                waits.remove(awaited);
            }
            if (waits.isEmpty()) {
                EDGES.remove(tool);
            }
        }
    }
}
