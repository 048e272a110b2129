package dev.agenttools.internal.mcp;

import dev.agenttools.internal.output.TruncationMarker;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The schema of a tool's results, and their structured form. That is read from the text for the model, so it is
 * redacted and limited alike. A value that was cut, or whose mask does not fit the schema, is left out. The whole text
 * is then added, as it is for a notice, because some clients show a model nothing but the structured form.
 */
final class OutputSchema {

    private static final String TEXT = "_text";

    /** Holds a list, since the revisions before 2026-07-28 demand an object. */
    private static final String LIST = "result";

    /** The lines before the value of a replay, or of a call that an approver has changed. */
    private static final Pattern NOTICES = Pattern.compile("\\A(?:\\[[A-Z][^\n]*]\n)++");

    private final ObjectNode schema;
    private final boolean isList;

    /** Takes the schema of an object or an array. */
    OutputSchema(ObjectNode value, boolean isList) {
        this.isList = isList;
        this.schema = isList ? value.objectNode() : value;
        if (isList) {
            schema.withObjectProperty("properties").set(LIST, value);
        }
        schema.put("type", "object")
                .withObjectProperty("properties")
                .putObject(TEXT)
                .put("type", "string")
                .put("description", "The result as text. Present only if it says more than the other properties.");
    }

    String json() {
        return schema.toString();
    }

    Map<?, ?> structure(String content) {
        String json = NOTICES.matcher(content).replaceFirst("");
        JsonNode whole = parse(json);
        if (isList) {
            whole = schema.objectNode().set(LIST, whole);
        }
        ObjectNode fitted = fit(whole, schema) instanceof ObjectNode object ? object : schema.objectNode();
        if (!fitted.equals(whole) || !json.equals(content)) {
            fitted.put(TEXT, content);
        }
        return McpJson.MAPPER.treeToValue(fitted, Map.class);
    }

    private static JsonNode parse(String content) {
        try {
            return McpJson.MAPPER.readTree(content);
        } catch (JacksonException cut) {
            return McpJson.MAPPER.missingNode();
        }
    }

    /** The part of a value that fits, or null. An array keeps all of its items or none, so that no position shifts. */
    private static @Nullable JsonNode fit(JsonNode value, JsonNode schema) {
        JsonNode types = schema.path("type");
        String type = (types.isArray() ? types.path(0) : types).asString("");
        if (value.isMissingNode() || !(value.isNull() ? type.isEmpty() || types.isArray() : isA(type, value))) {
            return null;
        }
        if (value instanceof ObjectNode object && !type.isEmpty()) {
            ObjectNode fitted = object.objectNode();
            object.forEachEntry((key, member) -> {
                JsonNode declared = schema.path("properties").path(key);
                JsonNode kept = fit(member, declared.isMissingNode() ? schema.path("additionalProperties") : declared);
                if (kept != null) {
                    fitted.set(key, kept);
                }
            });
            return fitted;
        }
        if (value instanceof ArrayNode array && !type.isEmpty()) {
            ArrayNode fitted = array.arrayNode();
            for (JsonNode item : array) {
                JsonNode kept = fit(item, schema.path("items"));
                if (kept == null) {
                    return null;
                }
                fitted.add(kept);
            }
            return fitted;
        }
        // A program would take the marker of a cut for an item, or for a part of the text.
        return TruncationMarker.occursIn(value.isString() ? value.asString() : value.toString()) ? null : value;
    }

    private static boolean isA(String type, JsonNode value) {
        return switch (type) {
            case "object" -> value.isObject();
            case "array" -> value.isArray();
            case "string" -> value.isString();
            case "number" -> value.isNumber();
            case "integer" -> value.isIntegralNumber();
            case "boolean" -> value.isBoolean();
            default -> true;
        };
    }
}
