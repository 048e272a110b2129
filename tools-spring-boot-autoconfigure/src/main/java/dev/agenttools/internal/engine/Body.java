package dev.agenttools.internal.engine;

import dev.agenttools.ToolExecutionContext;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * The tool's own code, with the final arguments of one call.
 *
 * @param target the bean that has the tool's method, if there is one
 * @param valueType the type that the tool declares, outside any future
 */
public record Body(BoundArguments arguments, @Nullable Object target, ResolvableType valueType, Code code) {

    /** Runs the tool once. */
    @FunctionalInterface
    public interface Code {

        @Nullable
        Object run(@Nullable Object[] arguments, ToolExecutionContext context) throws Throwable;
    }
}
