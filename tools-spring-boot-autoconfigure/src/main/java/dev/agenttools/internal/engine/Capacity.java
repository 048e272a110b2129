package dev.agenttools.internal.engine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What bounds one tool's use of threads, so that a tool which hangs cannot starve the others. */
public final class Capacity {

    /** Calls that are refused, cached or being confirmed need a thread to wait on but no slot. */
    private static final int SPARE_WAITERS = 64;

    private final int maxConcurrent;
    private final Slots slots;
    private final AtomicInteger abandoned = new AtomicInteger();
    private final Map<Integer, Slots> waitersByDepth = new ConcurrentHashMap<>();

    /** The tools that this one has called. They are held weakly, because they may be unregistered. */
    private final Set<Capacity> callees = Collections.newSetFromMap(new WeakHashMap<>(2));

    public Capacity(int maxConcurrent) {
        this.maxConcurrent = maxConcurrent;
        this.slots = new Slots(maxConcurrent);
    }

    /** How many attempts hold a slot. */
    public int running() {
        return slots.taken();
    }

    /** How many calls wait for a slot or for a thread. */
    public int waiting() {
        return slots.waiting()
                + waitersByDepth.values().stream().mapToInt(Slots::waiting).sum();
    }

    /** How many attempts have timed out or been cancelled, and are still running. */
    public int abandoned() {
        return abandoned.get();
    }

    void addAbandoned(int change) {
        abandoned.addAndGet(change);
    }

    Slots slots() {
        return slots;
    }

    /** The platform threads of asynchronous calls. Each depth has its own, so no call queues behind its parent. */
    Slots waiters(int depth) {
        return waitersByDepth.computeIfAbsent(
                depth, key -> new Slots((int) Math.min(Integer.MAX_VALUE, (long) maxConcurrent + SPARE_WAITERS)));
    }

    /** Waits for an attempt's slot, and returns what gives it back; null if the call's time ran out first. */
    @Nullable
    Runnable acquire(Call call, Deadline deadline) {
        if (slots.tryAcquire()) {
            return slots::release;
        }
        Attempt parent = call.parent();
        if (parent == null || !call.isRecursive()) {
            return slots.acquire(call, deadline) ? slots::release : null;
        }
        // Every slot may be held by an attempt that waits for a call like this one, so it runs in its parent's place.
        Slots loan = parent.nested().loan();
        if (!loan.acquire(call, deadline)) {
            return null;
        }
        slots.acquireRegardless();
        return () -> {
            slots.release();
            loan.release();
        };
    }

    synchronized void calls(Capacity callee) {
        callees.add(callee);
    }

    /** Whether this is the other tool, or has been seen to call it, directly or through others. */
    boolean leadsTo(Capacity other) {
        return leadsTo(other, new HashSet<>());
    }

    private boolean leadsTo(Capacity other, Set<Capacity> visited) {
        return equals(other)
                || (visited.add(this) && callees().stream().anyMatch(next -> next.leadsTo(other, visited)));
    }

    private synchronized List<Capacity> callees() {
        return new ArrayList<>(callees);
    }
}
