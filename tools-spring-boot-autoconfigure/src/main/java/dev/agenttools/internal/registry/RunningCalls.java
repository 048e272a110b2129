package dev.agenttools.internal.registry;

import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Cancellation;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/**
 * Lets running calls finish at shutdown, within {@code spring.lifecycle.timeout-per-shutdown-phase}, and refuses new
 * ones. Calls that are still running after that are cancelled.
 */
public final class RunningCalls implements SmartLifecycle, AutoCloseable {

    /** After the web server has drained its requests, which may call tools, and before it and the executors stop. */
    private static final int PHASE = SmartLifecycle.DEFAULT_PHASE - 1536;

    private final Set<Cancellation> calls = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Runnable> whenDrained = new AtomicReference<>();
    private volatile boolean started;
    private volatile boolean refusing;

    /** Counts a call until {@link #remove}, and tells whether it may run. */
    boolean admit(Call call) {
        calls.add(call.cancellation());
        // A nested call is part of one that is allowed to finish.
        return !refusing || call.parent() != null;
    }

    void remove(Call call) {
        calls.remove(call.cancellation());
        if (refusing) {
            reportIfDrained();
        }
    }

    @Override
    public void start() {
        refusing = false;
        started = true;
    }

    @Override
    public void stop() {
        stop(() -> {});
    }

    @Override
    public void stop(Runnable callback) {
        started = false;
        whenDrained.set(callback);
        refusing = true;
        reportIfDrained();
    }

    @Override
    public boolean isRunning() {
        return started;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    @Override
    public void close() {
        refusing = true;
        calls.forEach(Cancellation::cancel);
    }

    private void reportIfDrained() {
        Runnable callback = calls.isEmpty() ? whenDrained.getAndSet(null) : null;
        if (callback != null) {
            callback.run();
        }
    }
}
