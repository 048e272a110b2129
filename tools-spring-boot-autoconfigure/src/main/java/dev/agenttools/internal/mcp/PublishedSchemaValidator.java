package dev.agenttools.internal.mcp;

import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps the SDK from validating our tools' arguments, which would refuse what binding repairs and answer in other
 * words. Our results are made to fit their schemas. The server's other tools are validated as before.
 */
final class PublishedSchemaValidator implements JsonSchemaValidator {

    private final JsonSchemaValidator others = McpJsonDefaults.getSchemaValidator();

    /** Reads a schema into a map that this validator will know again. */
    static Map<String, Object> read(String schema) {
        PublishedSchema own = McpJson.MAPPER.readValue(schema, PublishedSchema.class);
        // The protocol demands it, and the official client rejects the whole list over one tool that lacks it.
        own.put("type", "object");
        return own;
    }

    static boolean isOurs(Tool tool) {
        return tool.inputSchema() instanceof PublishedSchema;
    }

    @Override
    public ValidationResponse validate(Map<String, Object> schema, Object content) {
        return schema instanceof PublishedSchema ? ValidationResponse.asValid(null) : others.validate(schema, content);
    }

    @Override
    public ValidationResponse validateSchema(Map<String, Object> schema) {
        return schema instanceof PublishedSchema ? ValidationResponse.asValid(null) : others.validateSchema(schema);
    }

    static final class PublishedSchema extends LinkedHashMap<String, Object> {
        private static final long serialVersionUID = 1L;
    }
}
