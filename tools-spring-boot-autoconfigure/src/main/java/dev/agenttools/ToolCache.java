package dev.agenttools;

/**
 * The bean that drops cached results, in this instance. A call that is running at that moment still answers its
 * callers, but its result is not kept and no later call waits for it. Names match ignoring case, {@code _} and
 * {@code -}.
 */
public interface ToolCache {

    /** Drops all results of a tool. */
    void evict(String toolName);

    /** Drops the results of a tool that this context would get: its owner's, or all if the tool shares them. */
    void evict(String toolName, ToolExecutionContext context);

    /** Drops all results. */
    void clear();
}
