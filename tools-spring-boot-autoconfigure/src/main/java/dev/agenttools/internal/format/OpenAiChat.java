package dev.agenttools.internal.format;

import static dev.agenttools.internal.format.Json.text;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolResult;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** OpenAI Chat Completions. */
public final class OpenAiChat implements Protocol {

    private static final ResponseReader READER = new ResponseReader("OpenAI Chat Completions", "arguments");

    @Override
    public ArrayNode definitions(List<ExportedTool> tools) {
        ArrayNode definitions = Json.array();
        for (ExportedTool tool : tools) {
            tool.writeTo(definitions.addObject().put("type", "function").putObject("function"), "parameters")
                    .put("strict", tool.strict());
        }
        return definitions;
    }

    @Override
    public List<ToolCall> calls(String responseJson) {
        JsonNode response = READER.read(responseJson);
        JsonNode choice = response.path("choices").path(0);
        JsonNode message = response.has("choices") ? choice.path("message") : response;
        boolean isMessage = text(response, "role").equals("assistant") && !response.has("type");
        if (!(choice.has("message") || isMessage || response.has("tool_calls"))) {
            throw READER.refuse("it has no message in 'choices'");
        }
        boolean cutOff = READER.isCutOff(text(choice, "finish_reason"));
        List<ToolCall> calls = new ArrayList<>();
        for (JsonNode call : message.path("tool_calls")) {
            if (call.hasNonNull("function")) {
                JsonNode function = call.path("function");
                calls.add(new ToolCall(text(call, "id"), text(function, "name"), text(function, "arguments")));
            }
        }
        return CutOffCalls.withLastRefused(calls, cutOff);
    }

    @Override
    public String withValidArguments(String responseJson) {
        return READER.withValidArguments(responseJson);
    }

    @Override
    public ArrayNode results(List<ToolResult> results) {
        ArrayNode messages = Json.array();
        for (ToolResult result : results) {
            messages.addObject()
                    .put("role", "tool")
                    .put("tool_call_id", result.callId())
                    .put("content", result.content());
        }
        return messages;
    }
}
