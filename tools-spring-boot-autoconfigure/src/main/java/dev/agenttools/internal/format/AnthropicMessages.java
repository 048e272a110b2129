package dev.agenttools.internal.format;

import static dev.agenttools.internal.format.Json.text;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Anthropic Messages. */
public final class AnthropicMessages implements Protocol {

    private static final ResponseReader READER = new ResponseReader("Anthropic Messages", "input");
    private static final Set<String> CUT_OFF = Set.of("max_tokens", "model_context_window_exceeded", "refusal");

    @Override
    public ArrayNode definitions(List<ExportedTool> tools) {
        ArrayNode definitions = Json.array();
        for (ExportedTool tool : tools) {
            ObjectNode definition = tool.writeTo(definitions.addObject(), "input_schema");
            if (tool.strict()) {
                definition.put("strict", true);
            }
        }
        return definitions;
    }

    @Override
    public List<ToolCall> calls(String responseJson) {
        JsonNode message = READER.read(responseJson);
        if (!message.hasNonNull("content") || message.has("tool_calls")) {
            throw READER.refuse("it has no 'content' blocks");
        }
        JsonNode content = message.path("content");
        List<ToolCall> calls = new ArrayList<>();
        for (int i = 0; i < content.size(); i++) {
            JsonNode block = content.path(i);
            if (text(block, "type").equals("tool_use")) {
                boolean cutOff = i == content.size() - 1 && CUT_OFF.contains(text(message, "stop_reason"));
                calls.add(new ToolCall(
                        text(block, "id"),
                        ResponseReader.qualified(text(block, "toolset_name"), text(block, "name")),
                        ResponseReader.unlessCutOff(text(block, "input"), cutOff)));
            }
        }
        return List.copyOf(calls);
    }

    @Override
    public ArrayNode results(List<ToolResult> results) {
        ArrayNode messages = Json.array();
        ArrayNode blocks = messages.addObject().put("role", "user").putArray("content");
        for (ToolResult result : results) {
            blocks.addObject()
                    .put("type", "tool_result")
                    .put("tool_use_id", result.callId())
                    .put("content", result.content())
                    .put("is_error", result.isError());
        }
        return messages;
    }
}
