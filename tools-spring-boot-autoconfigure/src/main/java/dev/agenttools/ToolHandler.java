package dev.agenttools;

import org.jspecify.annotations.Nullable;

/**
 * The body of a tool that is defined without annotations.
 *
 * @param <A> the type of the arguments object
 */
@FunctionalInterface
public interface ToolHandler<A> {

    /** Runs one attempt with arguments that are already valid. It may return whatever a tool method may. */
    @Nullable
    Object handle(A arguments, ToolExecutionContext context) throws Exception;
}
