package dev.agenttools.internal.engine;

import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** The way from a model's call to its tool's guards: straight in for a handler, and through the proxy for a bean. */
@FunctionalInterface
public interface Invoker {

    /** Gives the call its {@link Body}, and takes it through the guards. */
    Outcome invoke(Call call, BoundArguments arguments) throws Throwable;

    /** The bean that has the tool's method, if there is one. */
    default @Nullable Object target() {
        return null;
    }

    /** Whether method security refuses the current thread's user, whatever the arguments. */
    default boolean deniesAlways() {
        return false;
    }

    /** What the tool is declared to return, taken out of any future. */
    default ResolvableType resultType() {
        return ResolvableType.NONE;
    }

    /** Whether the tool is declared to return nothing, as opposed to returning null. */
    default boolean isVoid() {
        return false;
    }
}
