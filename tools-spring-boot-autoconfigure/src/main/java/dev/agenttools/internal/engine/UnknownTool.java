package dev.agenttools.internal.engine;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a name leads to when it is no tool's: a refusal that is observed and reported like any other call.
 *
 * @param name the name that was called, made safe to repeat
 * @param nearest the most similar names that the caller may see
 */
public record UnknownTool(Tool tool, String name, List<String> nearest) implements ToolEntry {

    @Override
    public CompletableFuture<@Nullable Object> enter(Call call, String argumentsJson) {
        String advice = nearest.isEmpty()
                ? "No tools are available."
                : "The nearest names are: " + String.join(", ", nearest) + ". Call a tool by its exact name.";
        throw new ToolException(
                new ToolError(ToolErrorCode.UNKNOWN_TOOL, "There is no tool named '" + name + "'. " + advice));
    }
}
