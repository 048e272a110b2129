package dev.agenttools.mcp;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolHandler;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema.AudioContent;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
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
import tools.jackson.databind.JsonNode;

/** The body of an imported tool. It sends the arguments and nothing else, and makes one text of the answer. */
record RemoteTool(RemoteServer server, String name) implements ToolHandler<JsonNode> {

    @Override
    public String handle(JsonNode arguments, ToolExecutionContext context) throws InterruptedException {
        // As nodes, numbers and nulls are written as they are, whatever the transport's mapper is set to.
        Map<String, Object> values = new LinkedHashMap<>();
        arguments.forEachEntry(values::put);
        CallToolResult result;
        try {
            result = server.call(new CallToolRequest(name, values, null));
        } catch (McpError ex) {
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
        if (structured == null || repeats(result, text)) {
            return text;
        }
        String json = McpJson.MAPPER.writeValueAsString(structured);
        return text.isBlank() ? json : text + "\n" + json;
    }

    /** Most servers send the same twice, but some only sum up in the text what the structured content holds. */
    private static boolean repeats(CallToolResult result, String text) {
        String trimmed = text.strip();
        boolean json = (trimmed.startsWith("{") && trimmed.endsWith("}"))
                || (trimmed.startsWith("[") && trimmed.endsWith("]"));
        boolean wrapped = result.structuredContent() instanceof Map<?, ?> map
                && map.size() == 1
                && text.equals(String.valueOf(map.values().iterator().next()));
        boolean media = result.content().stream()
                .anyMatch(content -> content instanceof ImageContent || content instanceof AudioContent);
        return json || wrapped || media;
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
