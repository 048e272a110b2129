package dev.agenttools;

import org.jspecify.annotations.Nullable;

/**
 * A bean that inspects, refuses or wraps every call of a tool, whether it came from a model, from Java code or from
 * another tool. Interceptors nest in {@code @Order}, the lowest outermost. They run once per call, after permissions
 * and validation and before confirmation, the cache, the rate limit, retries and the timeout.
 *
 * <p><b>The timeout does not cover an interceptor's own work.</b> It runs on the thread that waits for the call.
 */
@FunctionalInterface
public interface ToolInterceptor {

    /**
     * Handles one call.
     *
     * @return what {@link ToolInvocation#proceed()} returned, or another value of the type that the tool declares
     * @throws ToolException to refuse the call in words for the model; it gets no other exception's text
     */
    @Nullable
    Object intercept(ToolInvocation invocation) throws Exception;

    /** Whether to intercept a tool. It is asked once per tool, and a tool that is left out pays nothing. */
    default boolean appliesTo(ToolDefinition tool) {
        return true;
    }
}
