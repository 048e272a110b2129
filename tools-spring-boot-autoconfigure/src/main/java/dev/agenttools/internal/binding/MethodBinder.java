package dev.agenttools.internal.binding;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Binds the arguments of a bean's method, and calls the method. */
public interface MethodBinder extends ArgumentBinder {

    /**
     * Calls a method of the bean's proxy and throws what it throws. Kotlin's default values are filled in on the way, so
     * the proxy sees the final values.
     */
    @Nullable
    Object invoke(Object bean, Method invocable, @Nullable Object[] arguments) throws Throwable;
}
