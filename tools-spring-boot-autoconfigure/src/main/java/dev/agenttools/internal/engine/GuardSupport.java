package dev.agenttools.internal.engine;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.redaction.Redactor;
import java.time.Clock;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * What several guards need.
 *
 * @param clock first asked at the first call, so that the registry can be injected anywhere
 * @param log takes what happened and a failure, and logs them redacted
 */
public record GuardSupport(
        Workers workers, Supplier<Clock> clock, Redactor redactor, BiConsumer<String, Throwable> log) {

    /** Uses a store, and fails closed: if it throws, that is logged and becomes {@code unavailable}. */
    public <T> T withStore(String store, String consequence, Supplier<T> operation) {
        try {
            return operation.get();
        } catch (RuntimeException ex) {
            log.accept("The store of " + store + " failed", ex);
            String message = "The store of " + store + " is unavailable" + consequence + ". Try again later.";
            throw new ToolException(new ToolError(ToolErrorCode.UNAVAILABLE, message), ex);
        }
    }
}
