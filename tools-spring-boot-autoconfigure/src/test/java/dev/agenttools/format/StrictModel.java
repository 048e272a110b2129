package dev.agenttools.format;

import static dev.agenttools.format.Providers.JSON;
import static dev.agenttools.support.Fixtures.NOBODY;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.format.Providers.Definition;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A model that is held to the schema it was given, so it sends null for each required key that it has no value for. */
final class StrictModel {

    private static final SchemaRegistry SCHEMAS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

    private StrictModel() {}

    /** Asserts that the exported schema lets the model say what it means, and makes that call. */
    static ToolResult call(ToolFormat format, Toolbox toolbox, Definition tool, JsonNode meant) {
        JsonNode sent = meant.deepCopy();
        if (tool.strict()) {
            addNulls(tool.schema(), tool.schema(), sent);
            assertThat(SCHEMAS.getSchema(tool.schema()).validate(sent))
                    .as(tool + " takes " + sent)
                    .isEmpty();
        }
        String response = Providers.response(format, new ToolCall("a", tool.name(), JSON.writeValueAsString(sent)));
        return toolbox.callAll(format.calls(response), NOBODY).get(0);
    }

    private static void addNulls(JsonNode root, JsonNode schema, JsonNode value) {
        branches(root, schema)
                .filter(branch -> value.isArray() ? branch.has("items") : hasKeysOf(branch, value))
                .findFirst()
                .ifPresent(branch -> {
                    if (value instanceof ObjectNode object) {
                        object.forEachEntry((key, child) ->
                                addNulls(root, branch.get("properties").get(key), child));
                        branch.get("required").forEach(key -> object.putIfAbsent(key.asString(), JSON.nullNode()));
                    } else {
                        value.forEach(item -> addNulls(root, branch.get("items"), item));
                    }
                });
    }

    private static boolean hasKeysOf(JsonNode schema, JsonNode value) {
        return value.isObject()
                && schema.has("properties")
                && schema.get("properties").propertyNames().containsAll(value.propertyNames())
                && value.propertyStream()
                        .allMatch(entry -> isListed(schema.get("properties").get(entry.getKey()), entry.getValue()));
    }

    private static boolean isListed(JsonNode schema, JsonNode value) {
        return !schema.has("enum") || schema.get("enum").valueStream().anyMatch(value::equals);
    }

    private static Stream<JsonNode> branches(JsonNode root, JsonNode schema) {
        if (schema.has("$ref")) {
            return branches(root, root.at(schema.get("$ref").asString().substring(1)));
        }
        return schema.has("anyOf")
                ? schema.get("anyOf").valueStream().flatMap(branch -> branches(root, branch))
                : Stream.of(schema);
    }
}
