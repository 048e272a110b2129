package dev.agenttools.internal.engine;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * One step around a tool. A guard answers with a future, so that the same guard serves a caller that waits and one
 * that does not, and a tool that returns a future holds no thread. It refuses by throwing a {@code ToolException}.
 *
 * <p>What a guard chains onto the future may run on the thread that enforces every timeout, so it must not block. A
 * guard that has to block says so with {@link #blocks()}, and may then use {@link Call#await}.
 */
public interface Guard {

    /** Lets the call go on with {@code chain}, answers it, or refuses it. */
    CompletableFuture<@Nullable Object> intercept(Call call, Chain chain) throws Throwable;

    /**
     * Whether {@link #intercept} may wait for something, or looks at the tool's value. If so, an asynchronous call gets
     * a thread of its own, and the value is serialized only after the guards.
     */
    default boolean blocks() {
        return false;
    }

    /** What the actuator calls the guard. */
    default String name() {
        return StringUtils.uncapitalize(getClass().getSimpleName().replace("Guard", ""));
    }
}
