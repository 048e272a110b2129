package dev.agenttools.internal.mcp;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Cancels a client's call by interrupting the thread that makes it. The monitor keeps the interrupt from reaching the
 * server's thread once that has gone on to other work.
 */
final class Cancellation {

    private @Nullable Thread thread;
    private boolean cancelled;

    synchronized void cancel() {
        cancelled = true;
        if (thread != null) {
            thread.interrupt();
        }
    }

    /** Runs the call on this thread. If it is already cancelled, it starts interrupted. */
    <T> T run(Supplier<T> call) {
        enter();
        try {
            return call.get();
        } finally {
            leave();
        }
    }

    private synchronized void enter() {
        thread = Thread.currentThread();
        if (cancelled) {
            thread.interrupt();
        }
    }

    private synchronized void leave() {
        thread = null;
        if (cancelled) {
            Thread.interrupted();
        }
    }
}
