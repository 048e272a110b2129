package dev.agenttools.internal.engine;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;

/** Lets a number of one tool's attempts run at a time. The others wait their turn, and hold no thread for it. */
final class ConcurrencyLimit {

    private final int limit;

    // The monitor settles who gets a slot. Attempts are started outside it.
    private final Set<Attempt> waiting = new LinkedHashSet<>();
    private int taken;

    ConcurrencyLimit(int limit) {
        this.limit = limit;
    }

    /**
     * Admits the attempt now, or when its turn has come.
     *
     * @param hadItsTurn whether it only finishes a call whose tool has run, and so is counted without waiting again
     */
    void enter(Attempt attempt, boolean hadItsTurn) {
        synchronized (this) {
            if (taken >= limit && !hadItsTurn) {
                waiting.add(attempt);
                return;
            }
            taken++;
        }
        if (!attempt.admit()) {
            leave();
        }
    }

    /** Gives a slot back, to the attempt that has waited longest. */
    void leave() {
        Attempt next;
        do {
            synchronized (this) {
                if (waiting.isEmpty() || taken > limit) {
                    taken--;
                    return;
                }
                Iterator<Attempt> first = waiting.iterator();
                next = first.next();
                first.remove();
            }
        } while (!next.admit());
    }

    /** Forgets an attempt that no longer wants its turn. */
    synchronized void withdraw(Attempt attempt) {
        waiting.remove(attempt);
    }

    synchronized int running() {
        return taken;
    }

    synchronized int waiting() {
        return waiting.size();
    }
}
