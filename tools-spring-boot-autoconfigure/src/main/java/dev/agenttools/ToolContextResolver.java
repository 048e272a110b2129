package dev.agenttools;

/**
 * A bean that completes the context of every call with what only the application knows, such as the tenant: through a
 * toolbox, a bridge or MCP, and for direct Java calls. Several are asked in {@code @Order}. A call that inherits the
 * context of an enclosing tool is not resolved again.
 */
@FunctionalInterface
public interface ToolContextResolver {

    /**
     * Completes one context, on the thread that makes the call. It should keep what the caller has given.
     *
     * <p>An exception reaches the caller as it is, and no tool runs.
     *
     * @param context what the caller gave, with Spring Security's user
     */
    ToolExecutionContext resolve(ToolExecutionContext context);
}
