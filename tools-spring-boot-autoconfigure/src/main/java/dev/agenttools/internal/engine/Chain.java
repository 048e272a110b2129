package dev.agenttools.internal.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The guards that are still ahead of a call, and the attempt behind them. Each guard gets one of its own. */
public final class Chain {

    private final List<Guard> guards;
    private final int next;
    private final AttemptRunner runner;
    private volatile History history = History.EMPTY;

    Chain(List<Guard> guards, int next, AttemptRunner runner) {
        this.guards = guards;
        this.next = next;
        this.runner = runner;
    }

    /** Runs the rest of the way. It never throws: a failure is an outcome. */
    public Outcome proceed(Call call) {
        Outcome outcome = next == guards.size() ? runner.attempt(call) : intercept(call);
        history = outcome.history();
        return outcome;
    }

    /** Closes a value of {@link #proceed} that the guard does not pass on. */
    public void discard(@Nullable Object value) {
        runner.discard(value);
    }

    private Outcome intercept(Call call) {
        Chain rest = new Chain(guards, next + 1, runner);
        try {
            return guards.get(next).intercept(call, rest);
        } catch (Throwable failure) {
            // A guard that fails after the tool has run must not hide the tool's effect.
            return new Outcome.Failed(failure, rest.history);
        }
    }
}
