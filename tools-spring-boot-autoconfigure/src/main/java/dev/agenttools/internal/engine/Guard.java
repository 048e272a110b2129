package dev.agenttools.internal.engine;

import org.springframework.util.StringUtils;

/** One step around a tool. It is plain blocking code, and runs on the thread that waits for the call. */
public interface Guard {

    /**
     * Lets the call go on with {@code chain}, answers it, or refuses it. Whatever it throws becomes the call's failure.
     * To wait for something, use {@link Call#await}, which ends when the call is cancelled.
     */
    Outcome intercept(Call call, Chain chain) throws Throwable;

    /** Whether the guard may refuse this call, hold it or charge it for something. It must be quick to tell. */
    default boolean concerns(Call call) {
        return true;
    }

    /** What the actuator calls the guard. */
    default String name() {
        return StringUtils.uncapitalize(getClass().getSimpleName().replace("Guard", ""));
    }
}
