package dev.agenttools.internal.format;

import dev.agenttools.ToolDefinition;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** A tool with the schema that one request carries for it. */
public record ExportedTool(ToolDefinition tool, String schema, boolean strict) {

    /** Writes the fields that every provider has. */
    ObjectNode writeTo(ObjectNode definition, String schemaKey) {
        definition.put("name", tool.name());
        if (!tool.description().isBlank()) {
            definition.put("description", tool.description());
        }
        return definition.putRawValue(schemaKey, new RawValue(schema));
    }
}
