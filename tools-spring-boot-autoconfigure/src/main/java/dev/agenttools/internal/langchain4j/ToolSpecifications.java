package dev.agenttools.internal.langchain4j;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.agenttools.ToolDefinition;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.model.chat.request.json.JsonObjectSchema;
import dev.langchain4j.model.chat.request.json.JsonRawSchema;
import dev.langchain4j.model.chat.request.json.JsonSchemaElement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Describes tools in LangChain4j's terms. Its root schema is a fixed set of fields, so any other constraint on the whole
 * arguments object goes into the tool's description.
 */
public final class ToolSpecifications {

    private static final JsonMapper JSON = JsonMapper.shared();
    private static final List<String> NO_CONSTRAINT =
            List.of("type", "$schema", "$id", "$comment", "title", "default", "examples");
    private static final LoadingCache<ToolDefinition, ToolSpecification> KNOWN =
            Caffeine.newBuilder().weakKeys().build(ToolSpecifications::create);

    private ToolSpecifications() {}

    public static ToolSpecification of(ToolDefinition tool) {
        return KNOWN.get(tool);
    }

    private static ToolSpecification create(ToolDefinition tool) {
        ObjectNode rest = (ObjectNode) JSON.readTree(tool.inputSchema());
        rest.remove(NO_CONSTRAINT);
        if (rest.has("definitions") && !rest.has("$defs")) {
            moveDefinitions(rest);
        }
        JsonObjectSchema.Builder parameters = JsonObjectSchema.builder()
                .description(rest.path("description").stringValue(null))
                .addProperties(elements(rest.path("properties")))
                .required(rest.path("required")
                        .valueStream()
                        .map(JsonNode::asString)
                        .toList())
                .definitions(elements(rest.path("$defs")));
        rest.remove(List.of("description", "properties", "required", "$defs"));
        if (rest.path("additionalProperties").isBoolean()) {
            parameters.additionalProperties(rest.remove("additionalProperties").booleanValue());
        }
        String description = rest.isEmpty()
                ? tool.description()
                : (tool.description() + "\nThe arguments must also match this JSON Schema: " + rest).strip();
        return ToolSpecification.builder()
                .name(tool.name())
                .description(description)
                .parameters(parameters.build())
                .build();
    }

    /** Turns draft-07's {@code definitions} into {@code $defs}, the only place where LangChain4j writes them. */
    private static void moveDefinitions(ObjectNode schema) {
        schema.set("$defs", schema.remove("definitions"));
        redirect(schema);
    }

    private static void redirect(JsonNode node) {
        if (node instanceof ObjectNode object && object.path("$ref").isString()) {
            object.put("$ref", object.path("$ref").asString().replaceFirst("^#/definitions/", "#/\\$defs/"));
        }
        node.forEach(ToolSpecifications::redirect);
    }

    private static Map<String, JsonSchemaElement> elements(JsonNode schemas) {
        Map<String, JsonSchemaElement> elements = new LinkedHashMap<>();
        schemas.properties().forEach(entry -> elements.put(entry.getKey(), element(entry.getValue())));
        return elements;
    }

    /** LangChain4j's reader gives a typed element where nothing is lost by it, and every model client knows those. */
    private static JsonSchemaElement element(JsonNode schema) {
        if (schema.isBoolean()) {
            return JsonRawSchema.from(schema.booleanValue() ? "{}" : "{\"not\":{}}");
        }
        try {
            String holder = "{\"name\":\"holder\",\"parameters\":{\"type\":\"object\",\"properties\":{\"value\":"
                    + schema + "}}}";
            return Objects.requireNonNull(
                    ToolSpecification.fromJson(holder).parameters().properties().get("value"));
        } catch (IllegalArgumentException ex) {
            // It refuses some valid schemas, such as a tuple's list of items.
            return JsonRawSchema.from(schema.toString());
        }
    }
}
