package dev.agenttools.springai;

import dev.agenttools.ToolExecutionContext;

/**
 * The bean that keeps each {@link ToolLoop} run that waits for approval, by owner and conversation. Give it to {@link
 * ToolLoop.Builder#pausedRuns}. Runs are in memory, or with {@code agent.tools.store=jdbc} in the database, where they
 * are encrypted with {@code agent.tools.encryption-key}.
 *
 * <p>It is no chat memory. A run is removed when it ends, when its conversation gets a new message, and a day after its
 * approval has lapsed. If the store is down, each method throws a {@code ToolException} with the code {@code
 * unavailable}. It is not meant to be implemented.
 */
public interface PausedRuns {

    /** Whether the context's owner has a run in its conversation that has paused and not yet ended. */
    boolean contains(ToolExecutionContext context);

    /** Removes that run and withdraws its requests for approval, as a new message would. Tells whether there was one. */
    boolean drop(ToolExecutionContext context);
}
