package dev.agenttools.internal.springai;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolHandler;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.execution.ToolExecutionException;
import tools.jackson.databind.JsonNode;

/** Runs a Spring AI callback as a tool's body. */
public record CallbackHandler(ToolCallback callback) implements ToolHandler<JsonNode> {

    @Override
    public Object handle(JsonNode arguments, ToolExecutionContext context) throws Exception {
        try {
            return JsonText.unquote(callback.call(arguments.toString(), ToolContexts.toSpringAi(context)));
        } catch (ToolExecutionException wrapper) {
            // The cause decides whether the model may read the message, and whether the call is retried.
            if (wrapper.getCause() instanceof Error error) {
                throw error;
            }
            throw wrapper.getCause() instanceof Exception cause ? cause : wrapper;
        }
    }
}
