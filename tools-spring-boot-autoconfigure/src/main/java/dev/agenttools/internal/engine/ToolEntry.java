package dev.agenttools.internal.engine;

import dev.agenttools.internal.security.MethodSecurity;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The registry's way into a tool's guards: straight in for a handler, and through the proxy for a bean's method. */
public interface ToolEntry {

    Tool tool();

    /** Binds the arguments, and takes the call to the guards and the tool. */
    CompletableFuture<@Nullable Object> enter(Call call, String argumentsJson) throws Throwable;

    /** Whether {@link #enter} may wait for the tool, so that an asynchronous call needs a thread of its own. */
    default boolean blocks() {
        return tool().guardsBlock();
    }

    /** Whether the tool's method security refuses a caller whatever the arguments. */
    default boolean deniesAlways(MethodSecurity.Caller caller) {
        return false;
    }

    /** Whether the tool is declared to return nothing, as opposed to returning null. */
    default boolean isVoid() {
        return false;
    }

    /** The entry of a tool whose body is its definition's handler. */
    record Handler(Tool tool) implements ToolEntry {

        @Override
        public CompletableFuture<@Nullable Object> enter(Call call, String argumentsJson) {
            BoundArguments arguments = new BoundArguments(tool.binder(), argumentsJson);
            return tool.guard(
                    call,
                    null,
                    arguments.values(),
                    context -> tool.definition()
                            .handler()
                            .handle(Objects.requireNonNull(arguments.forAttempt()[0]), context));
        }
    }
}
