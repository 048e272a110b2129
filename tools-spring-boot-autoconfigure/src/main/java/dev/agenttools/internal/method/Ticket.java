package dev.agenttools.internal.method;

import dev.agenttools.internal.engine.BoundArguments;
import dev.agenttools.internal.engine.Call;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Carries the registry's call through the proxy to the advice. It is good for one use and one tool, so that a tool
 * which is called on the way or from inside is guarded afresh.
 */
final class Ticket implements AutoCloseable {

    private static final ThreadLocal<@Nullable Ticket> HELD = new ThreadLocal<>();

    private final MethodTool tool;
    private final Call call;
    private final @Nullable BoundArguments arguments;
    private final @Nullable Ticket previous = HELD.get();
    private @Nullable CompletableFuture<@Nullable Object> answer;

    private Ticket(MethodTool tool, Call call, @Nullable BoundArguments arguments) {
        this.tool = tool;
        this.call = call;
        this.arguments = arguments;
    }

    /**
     * Holds a ticket on this thread until it is closed.
     *
     * @param arguments the model's own, or null if advice ahead of ours may have changed them
     */
    static Ticket issue(MethodTool tool, Call call, @Nullable BoundArguments arguments) {
        Ticket ticket = new Ticket(tool, call, arguments);
        HELD.set(ticket);
        return ticket;
    }

    static boolean isHeldFor(MethodTool tool) {
        Ticket ticket = HELD.get();
        return ticket != null && ticket.tool.equals(tool);
    }

    /** Takes this thread's ticket, if it is for the tool. */
    static @Nullable Ticket redeem(MethodTool tool) {
        Ticket ticket = HELD.get();
        if (ticket == null || !ticket.tool.equals(tool)) {
            return null;
        }
        HELD.set(null);
        return ticket;
    }

    Call call() {
        return call;
    }

    @Nullable
    BoundArguments arguments() {
        return arguments;
    }

    /** The guards' answer, where it does not come back as the method's return value. */
    @Nullable
    CompletableFuture<@Nullable Object> answer() {
        return answer;
    }

    void answer(CompletableFuture<@Nullable Object> answer) {
        this.answer = answer;
    }

    @Override
    public void close() {
        HELD.set(previous);
    }
}
