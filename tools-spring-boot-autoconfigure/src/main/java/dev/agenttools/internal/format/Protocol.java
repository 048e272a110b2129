package dev.agenttools.internal.format;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolResult;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;

/** The envelopes of one provider API. What goes inside a schema is up to a {@link SchemaDialect}. */
public interface Protocol {

    ArrayNode definitions(List<ExportedTool> tools);

    List<ToolCall> calls(String responseJson);

    ArrayNode results(List<ToolResult> results);

    default boolean isPaused(String responseJson) {
        return false;
    }

    /** Only an API that carries arguments as text can send invalid ones. */
    default String withValidArguments(String responseJson) {
        return responseJson;
    }
}
