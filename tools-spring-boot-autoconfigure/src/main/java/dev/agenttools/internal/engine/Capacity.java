package dev.agenttools.internal.engine;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What bounds one tool's use of threads, so that a tool which hangs cannot starve the others. */
public final class Capacity {

    /** Calls that are refused, cached or being confirmed need a thread to wait on but no slot. */
    private static final int SPARE_WAITERS = 64;

    private static final int REFUSAL_THREADS = 4;

    private final int maxConcurrent;
    private final Slots slots;
    private final AtomicInteger abandoned = new AtomicInteger();
    private final Map<Integer, Slots> waitersByDepth = new ConcurrentHashMap<>();

    private final Map<Integer, Slots> stepsByDepth = new ConcurrentHashMap<>();
    private final Slots refusals = new Slots(REFUSAL_THREADS);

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

    /** The workers for other steps than the tool, such as rendering, which can hang too. */
    Slots steps(int depth) {
        return stepsByDepth.computeIfAbsent(depth, key -> new Slots(maxConcurrent));
    }

    /** The threads that answer calls which have left a queue without their turn. Thousands may do so at once. */
    Slots refusals() {
        return refusals;
    }

    /** Waits for an attempt's slot, and returns what gives it back; null if the call's time ran out first. */
    @Nullable
    Runnable acquire(Call call, Deadline deadline) {
        if (slots.tryAcquire()) {
            return slots::release;
        }
        Runnable endWait = WaitGraph.beginWait(call);
        if (endWait != null) {
            try {
                return slots.acquire(call, deadline) ? slots::release : null;
            } finally {
                endWait.run();
            }
        }
        // Every slot may be held by an attempt that waits for a call like this one, so it runs in its parent's place.
        Slots loan = Objects.requireNonNull(call.parent()).nested().loan();
        if (!loan.acquire(call, deadline)) {
            return null;
        }
        slots.acquireRegardless();
        return () -> {
            slots.release();
            loan.release();
        };
    }
}
