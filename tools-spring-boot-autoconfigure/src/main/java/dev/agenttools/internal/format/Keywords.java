package dev.agenttools.internal.format;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** What the rewriting of schemas needs to know of JSON Schema itself. */
final class Keywords {

    static final List<String> COMBINATORS = List.of("allOf", "anyOf", "oneOf");

    /** Keywords that give a value a shape which strict modes cannot describe. */
    static final List<String> SHAPES = words("allOf if then else dependentSchemas dependencies"
            + " patternProperties prefixItems $dynamicRef $recursiveRef");

    /** Keywords that only narrow or explain a value, and so can be told in words. */
    static final List<String> CONSTRAINTS = words("format pattern minLength maxLength minimum maximum"
            + " exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems uniqueItems contains minContains"
            + " maxContains minProperties maxProperties propertyNames dependentRequired not contentEncoding"
            + " contentMediaType deprecated default examples");

    private static final List<String> SCHEMAS_BY_NAME =
            List.of("properties", "patternProperties", "dependentSchemas", "$defs", "definitions");
    private static final List<String> SCHEMAS =
            words("allOf anyOf oneOf not if then else items prefixItems contains additionalProperties propertyNames");

    private Keywords() {}

    /** Visits a schema and all in it, but not values that only look like one, such as a default. */
    static void walk(JsonNode schema, Consumer<ObjectNode> visitor) {
        if (schema.isArray()) {
            schema.forEach(each -> walk(each, visitor));
        } else if (schema instanceof ObjectNode object) {
            SCHEMAS_BY_NAME.forEach(keyword -> object.path(keyword).forEach(each -> walk(each, visitor)));
            SCHEMAS.forEach(keyword -> walk(object.path(keyword), visitor));
            visitor.accept(object);
        }
    }

    /** The target of a reference into the same document, by JSON Pointer, anchor or id, or else a missing node. */
    static JsonNode resolve(JsonNode root, String reference) {
        if (reference.isEmpty()) {
            return MissingNode.getInstance();
        }
        if (!reference.equals("#") && !reference.startsWith("#/")) {
            List<JsonNode> named = new ArrayList<>();
            walk(root, schema -> {
                if (reference.equals("#" + Json.text(schema, "$anchor"))
                        || reference.equals(schema.path("$id").stringValue(null))) {
                    named.add(schema);
                }
            });
            return named.isEmpty() ? MissingNode.getInstance() : named.get(0);
        }
        String pointer = reference.substring(1).replaceAll("%(?!\\p{XDigit}{2})", "%25");
        return root.at(StringUtils.uriDecode(pointer, StandardCharsets.UTF_8));
    }

    /** The texts of a keyword that holds one or a list, such as {@code type} or {@code required}. */
    static List<String> texts(JsonNode schema, String keyword) {
        JsonNode value = schema.path(keyword);
        List<String> texts = new ArrayList<>();
        (value.isString() ? List.of(value) : value).forEach(each -> texts.add(each.asString("")));
        return texts;
    }

    /** Tells the model in words of the keywords that the provider does not take. */
    static void describe(ObjectNode schema, ObjectNode keywords) {
        if (!keywords.isEmpty()) {
            String moved = keywords.propertyStream()
                    .map(keyword -> keyword.getKey() + ": " + keyword.getValue())
                    .collect(Collectors.joining(", ", "(", ")"));
            schema.put("description", (Json.text(schema, "description").strip() + " " + moved).strip());
        }
    }

    /** Adds a keyword of another schema that also holds. The schema's own value wins, but properties add up. */
    static void merge(ObjectNode schema, String keyword, JsonNode value) {
        JsonNode own = schema.putIfAbsent(keyword, value);
        if (keyword.equals("properties") && own instanceof ObjectNode properties) {
            value.forEachEntry(properties::putIfAbsent);
        } else if (keyword.equals("required") && own instanceof ArrayNode required) {
            List<String> present = texts(schema, keyword);
            value.valueStream()
                    .filter(name -> !present.contains(name.asString("")))
                    .forEach(required::add);
        }
    }

    /** Removes the keywords that a schema has of those named, and returns them. */
    static ObjectNode take(ObjectNode schema, List<String> keywords) {
        ObjectNode taken = Json.object();
        keywords.stream().filter(schema::has).forEach(keyword -> taken.set(keyword, schema.remove(keyword)));
        return taken;
    }

    private static List<String> words(String words) {
        return List.of(words.split(" ", -1));
    }
}
