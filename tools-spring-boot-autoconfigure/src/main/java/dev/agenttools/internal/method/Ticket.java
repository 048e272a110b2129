package dev.agenttools.internal.method;

import dev.agenttools.internal.engine.BoundArguments;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Carries the registry's call through the proxy to the advice, and its outcome back. It is good for one use and one
 * tool, so that a tool which is called on the way or from inside is guarded afresh.
 */
final class Ticket implements AutoCloseable {

    private static final ThreadLocal<@Nullable Ticket> HELD = new ThreadLocal<>();

    private final AdvisedMethod method;
    private final Call call;
    private final BoundArguments arguments;
    private final boolean adviceAhead;
    private final @Nullable Ticket previous = HELD.get();
    private @Nullable Outcome outcome;

    /** Holds a ticket on this thread until it is closed. */
    Ticket(AdvisedMethod method, Call call, BoundArguments arguments, boolean adviceAhead) {
        this.method = method;
        this.call = call;
        this.arguments = arguments;
        this.adviceAhead = adviceAhead;
        HELD.set(this);
    }

    static boolean isHeldFor(AdvisedMethod method) {
        Ticket ticket = HELD.get();
        return ticket != null && ticket.method.equals(method);
    }

    /** Takes this thread's ticket, if it is for the method. */
    static @Nullable Ticket redeem(AdvisedMethod method) {
        Ticket ticket = isHeldFor(method) ? HELD.get() : null;
        if (ticket != null) {
            HELD.set(null);
        }
        return ticket;
    }

    /** Advice ahead of ours, such as {@code @PostFilter}, has to see the value before it is rendered. */
    Call call() {
        return adviceAhead ? call.withRenderer(null) : call;
    }

    BoundArguments arguments(@Nullable Object[] advised) {
        return arguments.asAdvised(advised, adviceAhead);
    }

    boolean hasAdviceAhead() {
        return adviceAhead;
    }

    /** The guards' outcome, or null if the call has not got to them. */
    @Nullable
    Outcome outcome() {
        return outcome;
    }

    void setOutcome(Outcome outcome) {
        this.outcome = outcome;
    }

    @Override
    public void close() {
        HELD.set(previous);
    }
}
