package dev.agenttools.internal.engine;

import dev.agenttools.ToolError;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.transaction.Transactions;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Java call on a tool's bean. It gets the plain value. A failure that the method declares passes unchanged, and any
 * other becomes a {@link ToolException} with the safe message.
 */
public final class DirectCall extends Execution<DirectCall.Outcome> {

    private final Method method;
    private final Function<Call, CompletableFuture<@Nullable Object>> guards;

    /**
     * Prepares the call.
     *
     * @param context the one among the method's arguments, if any
     * @param guards takes the call through the tool's guards
     */
    public DirectCall(
            Services services,
            Tool tool,
            Method method,
            @Nullable ToolExecutionContext context,
            Function<Call, CompletableFuture<@Nullable Object>> guards) {
        super(services, tool, "", resolve(context));
        this.method = method;
        this.guards = guards;
    }

    /** Runs the call and waits for its value. */
    public @Nullable Object value() throws Throwable {
        Outcome outcome = run();
        if (outcome.failure() != null) {
            throw outcome.failure();
        }
        return outcome.value();
    }

    /** Runs a call whose outcome the caller has from elsewhere, so that it is observed and audited. */
    public void report() {
        run();
    }

    /** Starts the call. Only in a transaction does it wait, since the tool has to run on this thread to join it. */
    public CompletableFuture<@Nullable Object> future() {
        CompletableFuture<Outcome> started =
                Transactions.isActive() ? CompletableFuture.completedFuture(run()) : start();
        CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
        started.whenComplete((outcome, broken) -> {
            Throwable failure = broken != null ? broken : outcome.failure();
            if (failure != null) {
                future.completeExceptionally(failure);
            } else {
                future.complete(outcome.value());
            }
        });
        return cancellable(future);
    }

    @Override
    CompletableFuture<@Nullable Object> enter() {
        return guards.apply(call);
    }

    @Override
    boolean blocks() {
        return tool.guardsBlock();
    }

    @Override
    Outcome succeeded(@Nullable Object value) {
        return new Outcome(value, null);
    }

    @Override
    Outcome failed(ToolError error, Throwable failure) {
        boolean declared = Arrays.stream(method.getExceptionTypes()).anyMatch(type -> type.isInstance(failure));
        // A ToolException whose words stand is thrown as it is, so that callers can catch their own subclass.
        boolean safe = failure instanceof ToolException told && told.error().equals(error);
        return new Outcome(null, declared || safe ? failure : new ToolException(error, failure));
    }

    record Outcome(@Nullable Object value, @Nullable Throwable failure) {}
}
