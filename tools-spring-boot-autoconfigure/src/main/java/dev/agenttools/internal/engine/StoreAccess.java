package dev.agenttools.internal.engine;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.observation.FailureLog;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Uses a guard's store, and fails closed: if the store throws, that is logged and becomes {@code unavailable}.
 *
 * @param name what the store holds, for messages
 * @param store first asked at the first call, so that the registry can be injected anywhere
 */
public record StoreAccess<S>(String name, Supplier<S> store, FailureLog log) {

    /** Runs an operation that no call waits for. */
    public <T> T use(Function<S, T> operation) {
        return use(operation, "");
    }

    /** Runs an operation within a call's deadline. A call that can no longer run takes nothing from the store. */
    public <T> T useFor(Call call, Function<S, T> operation) {
        if (call.isCancelled() || call.deadline().hasPassed()) {
            throw call.stopped(call.deadline(), false);
        }
        return StoreTime.within(call, () -> use(operation, ", so the tool did not run"));
    }

    private <T> T use(Function<S, T> operation, String consequence) {
        try {
            return operation.apply(store.get());
        } catch (RuntimeException ex) {
            log.warn("The store of " + name + " failed", ex);
            String message = "The store of " + name + " is unavailable" + consequence + ". Try again later.";
            throw new ToolException(new ToolError(ToolErrorCode.UNAVAILABLE, message), ex);
        }
    }
}
