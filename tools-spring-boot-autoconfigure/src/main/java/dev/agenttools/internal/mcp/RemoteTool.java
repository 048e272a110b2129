package dev.agenttools.internal.mcp;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolHandler;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema.AudioContent;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Content;
import io.modelcontextprotocol.spec.McpSchema.EmbeddedResource;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.ImageContent;
import io.modelcontextprotocol.spec.McpSchema.ResourceLink;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import io.modelcontextprotocol.spec.McpSchema.TextResourceContents;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The body of an imported tool. It sends the arguments, never the context, and makes one text of the answer. */
record RemoteTool(RemoteServer server, String name) implements ToolHandler<JsonNode> {

    @Override
    public String handle(JsonNode arguments, ToolExecutionContext context) throws InterruptedException {
        // As nodes, numbers and nulls are written as they are, whatever the transport's mapper is set to.
        Map<String, Object> values = new LinkedHashMap<>();
        arguments.forEachEntry(values::put);
        CallToolResult result;
        try {
            result = server.call(name, values, context);
        } catch (McpError ex) {
            if (ex.getJsonRpcError().code() == ErrorCodes.URL_ELICITATION_REQUIRED) {
                throw new ToolException(
                        "The tool did not run, because the user must first complete a step in a browser. Show the user this, and call the tool again afterwards: "
                                + ex.getJsonRpcError().message());
            }
            // The text of any other protocol error is the server's internals, and is only logged.
            if (ex.getJsonRpcError().code() == ErrorCodes.INVALID_PARAMS) {
                throw new ToolException(new ToolError(
                        ToolErrorCode.INVALID_ARGUMENTS, ex.getJsonRpcError().message()));
            }
            throw ex;
        }
        String text = textOf(result);
        if (Boolean.TRUE.equals(result.isError())) {
            throw new ToolException(text.isBlank() ? "The tool failed, and its server did not say why." : text);
        }
        return text;
    }

    private static String textOf(CallToolResult result) {
        String text = result.content().stream().map(RemoteTool::textOf).collect(Collectors.joining("\n"));
        Object structured = result.structuredContent();
        if (structured == null) {
            return text;
        }
        String json = McpJson.MAPPER.writeValueAsString(structured);
        if (repeats(result, text, json)) {
            return text;
        }
        return text.isBlank() ? json : text + "\n" + json;
    }

    /** Most servers send the same twice, but some only sum up in the text what the structured content holds. */
    private static boolean repeats(CallToolResult result, String text, String json) {
        boolean wrapped = result.structuredContent() instanceof Map<?, ?> map
                && map.size() == 1
                && map.values().stream()
                        .anyMatch(value ->
                                text.equals(value) || isSameJson(text, McpJson.MAPPER.writeValueAsString(value)));
        boolean holdsMedia = result.content().stream()
                .anyMatch(content -> (content instanceof ImageContent image && json.contains(image.data()))
                        || (content instanceof AudioContent audio && json.contains(audio.data())));
        return wrapped || holdsMedia || isSameJson(text, json);
    }

    /** We compare numbers as doubles, because the transport may have rounded those of the structured content. */
    private static boolean isSameJson(String text, String json) {
        try {
            return JsonMapper.shared().readTree(text).equals(JsonMapper.shared().readTree(json));
        } catch (JacksonException notJson) {
            return false;
        }
    }

    private static String textOf(Content content) {
        if (content instanceof TextContent text) {
            return text.text();
        }
        if (content instanceof EmbeddedResource embedded) {
            return embedded.resource() instanceof TextResourceContents resource
                    ? resource.text()
                    : "[binary resource left out: " + embedded.resource().uri() + "]";
        }
        if (content instanceof ResourceLink link) {
            return "[resource " + link.name() + ": " + link.uri() + "]";
        }
        return "[" + content.type() + " left out: only text is passed on]";
    }
}
