package dev.agenttools.internal.binding;

import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Binds the arguments of a bean's method, and calls the method. */
public interface MethodBinder extends ArgumentBinder {

    /** The most specific declaration of the method. */
    Method method();

    Class<?> beanType();

    /**
     * Calls a method of the bean's proxy and throws what it throws. Kotlin's default values are filled in on the way, so
     * the proxy sees the final values.
     */
    @Nullable
    Object invoke(Object bean, Method invocable, @Nullable Object[] arguments) throws Throwable;

    /** The parameters that are filled from the call's authentication, by index, each with those that it overrides. */
    Map<Integer, List<Parameter>> authenticatedParameters();
}
