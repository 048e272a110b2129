package dev.agenttools.internal.schema;

import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes a shape as JSON Schema: recursive types under one root {@code $defs}, and everything else inline. */
public final class SchemaWriter {

    private final ObjectNode definitions = JsonNodeFactory.instance.objectNode();
    private final Map<ShapeReference, String> names = new HashMap<>();

    private SchemaWriter() {}

    public static ObjectNode write(ObjectShape arguments) {
        SchemaWriter writer = new SchemaWriter();
        ObjectNode schema = JsonNodeFactory.instance.objectNode();
        arguments.describe(schema, writer);
        return writer.definitions.isEmpty() ? schema : schema.set("$defs", writer.definitions);
    }

    ObjectNode schemaOf(ValueSpec spec, boolean orNull) {
        ObjectNode schema = JsonNodeFactory.instance.objectNode();
        spec.shape().describe(schema, this);
        if (orNull && !schema.isEmpty()) {
            schema = orNull(schema);
        }
        return schema.setAll(spec.keywords());
    }

    private static ObjectNode orNull(ObjectNode schema) {
        JsonNode type = schema.get("type");
        if (type != null && !schema.has("enum")) {
            schema.putArray("type").add(type).add("null");
            return schema;
        }
        ObjectNode union = schema;
        if (!schema.has("anyOf")) {
            union = schema.objectNode();
            union.putArray("anyOf").add(schema);
        }
        ArrayNode forms = union.withArrayProperty("anyOf");
        forms.addObject().put("type", "null");
        return union;
    }

    /** Returns the pointer to a recursive shape, which is defined on first use. */
    String define(ShapeReference reference) {
        String name = names.get(reference);
        if (name == null) {
            name = reference.name();
            for (int i = 2; definitions.has(name); i++) {
                name = reference.name() + i;
            }
            names.put(reference, name);
            reference.resolved().describe(definitions.putObject(name), this);
        }
        return "#/$defs/" + name;
    }
}
