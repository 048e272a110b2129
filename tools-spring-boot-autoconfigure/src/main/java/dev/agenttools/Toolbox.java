package dev.agenttools;

import dev.agenttools.internal.snapshot.ToolSnapshot;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Tools that can be listed and called. No method throws for what a model or a tool did: each call gives one bounded,
 * redacted {@link ToolResult}. A call is its own unit of work, and never joins the caller's transaction.
 *
 * <p>A narrowed toolbox is a live view, which follows later registrations. To it, a tool outside it is an
 * {@code unknown_tool}; only the built-in artifact tools stay. All toolboxes are safe for concurrent use.
 */
public interface Toolbox {

    /** The tools at this moment, sorted by name. */
    List<ToolDefinition> tools();

    /** The tool with exactly this name. */
    default Optional<ToolDefinition> find(String name) {
        return tools().stream().filter(tool -> tool.name().equals(name)).findFirst();
    }

    /** The text of a snapshot file: what a model is told of each of {@link #tools()}, as JSON that suits a review. */
    default String snapshot() {
        return ToolSnapshot.of(tools()).text();
    }

    /** Calls a tool with the enclosing tool call's context, else as Spring Security's user, else anonymously. */
    ToolResult call(String name, String argumentsJson);

    /** Calls a tool. Interrupting the calling thread cancels the call, and the thread stays interrupted. */
    ToolResult call(String name, String argumentsJson, ToolExecutionContext context);

    /**
     * Runs a batch, overlapping calls as {@code agent.tools.parallel} says. There is one result per call, in order.
     * A write is {@code skipped} behind one that waits for approval, was not confirmed or may still be running. No other
     * failure stops a call.
     */
    List<ToolResult> callAll(List<ToolCall> calls, ToolExecutionContext context);

    /**
     * Starts a call without waiting for the tool. The future never completes exceptionally, unless it is cancelled,
     * which cancels the call.
     */
    CompletableFuture<ToolResult> callAsync(ToolCall call, ToolExecutionContext context);

    /** Narrows to the named tools, ignoring case, {@code _} and {@code -}. */
    Toolbox named(String... names);

    /** Narrows to a category, ignoring case, {@code _} and {@code -}. */
    Toolbox inCategory(String category);

    /** Narrows to a toolset, ignoring case, {@code _} and {@code -}. */
    Toolbox inToolset(String toolset);

    /** Narrows to what a caller may run. Each call is still checked against its own context. */
    Toolbox permittedTo(ToolExecutionContext context);
}
