package dev.agenttools.internal.springai;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.engine.Requester;
import dev.agenttools.springai.SpringAiTools;
import java.util.List;
import java.util.Map;
import org.springframework.ai.tool.ToolCallback;

/** A toolbox that is bound to the caller for whom its tools run. */
record BoundToolbox(Toolbox toolbox, ToolExecutionContext context, Requester requester) {

    static boolean returnsDirect(ToolDefinition tool) {
        return tool.metadata().get(SpringAiTools.RETURN_DIRECT) instanceof Boolean direct && direct;
    }

    List<ToolCallback> callbacks() {
        return toolbox.tools().stream()
                .<ToolCallback>map(tool -> new ToolboxCallback(this, tool))
                .toList();
    }

    BoundToolbox narrowedTo(List<String> names) {
        return new BoundToolbox(toolbox.named(names.toArray(String[]::new)), context, requester);
    }

    /** Runs a batch for a request whose tool context has these entries. */
    List<ToolResult> callAll(List<ToolCall> calls, Map<String, Object> entries) {
        return requester.run(
                entries, context, caller -> toolbox.callAll(calls, ToolContexts.withEntries(caller, entries)));
    }

    /** Whether a result is for the user. A failure goes back to the model, which may be able to correct the call. */
    boolean returnsDirect(ToolResult result) {
        return !result.isError()
                && toolbox.find(result.toolName())
                        .filter(tool -> returnsDirect(tool))
                        .isPresent();
    }
}
