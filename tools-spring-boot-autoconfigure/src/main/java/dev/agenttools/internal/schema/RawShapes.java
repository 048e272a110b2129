package dev.agenttools.internal.schema;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads from a JSON Schema as much of its shape as repair can use. What it does not understand it leaves open, since
 * the schema validator checks the repaired tree anyway.
 */
public final class RawShapes {

    /** These limits stop references and unions that lead back to themselves from expanding forever. */
    private static final int MAX_INDIRECTIONS = 12;

    private static final int MAX_MERGES = 100_000;

    private final JsonNode root;
    private final AtomicInteger merges = new AtomicInteger();
    private final Map<JsonNode, Shape> shapes = new ConcurrentHashMap<>();

    public RawShapes(JsonNode root) {
        this.root = root;
    }

    /** The shape of the arguments object. */
    public Shape root() {
        return shapeOf(JsonNodeFactory.instance.objectNode().put("type", "object"), root, 0);
    }

    /** Lazy, since the schema may contain the very object or list that is being read. */
    private Shape lazy(JsonNode schema) {
        return shapes.computeIfAbsent(
                schema, key -> new ShapeReference("", () -> shapeOf(JsonNodeFactory.instance.objectNode(), key, 0)));
    }

    private Shape shapeOf(ObjectNode base, JsonNode given, int indirections) {
        ObjectNode schema = JsonNodeFactory.instance.objectNode().setAll(base);
        mergeInto(schema, given, indirections);
        JsonNode forms = schema.has("anyOf") ? schema.remove("anyOf") : schema.remove("oneOf");
        if (forms != null && forms.isArray() && !forms.isEmpty() && indirections < MAX_INDIRECTIONS) {
            return UnionShape.of(forms.valueStream()
                    .map(form -> shapeOf(schema, form, indirections + 1))
                    .toList());
        }
        JsonNode constants = schema.has("const") ? schema.arrayNode().add(schema.get("const")) : schema.path("enum");
        if (constants.isArray() && !constants.isEmpty()) {
            return ofConstants(constants);
        }
        JsonNode type = schema.path("type");
        if (type.isArray() && !type.isEmpty()) {
            return UnionShape.of(type.valueStream()
                    .map(each -> ofType(each.asString(""), schema))
                    .toList());
        }
        String implied = schema.has("properties") ? "object" : schema.has("items") ? "array" : "";
        return ofType(type.isString() ? type.stringValue() : implied, schema);
    }

    /** Adds a schema's keywords, with those of its {@code $ref} and {@code allOf}. No given node is changed. */
    private void mergeInto(ObjectNode merged, JsonNode schema, int indirections) {
        if (indirections > MAX_INDIRECTIONS || merges.incrementAndGet() > MAX_MERGES) {
            return;
        }
        for (Map.Entry<String, JsonNode> entry : schema.properties()) {
            JsonNode value = entry.getValue();
            switch (entry.getKey()) {
                case "$ref" -> mergeInto(merged, resolve(value.asString("")), indirections + 1);
                case "allOf" -> value.forEach(part -> mergeInto(merged, part, indirections + 1));
                case "required" -> {
                    List<JsonNode> both =
                            new ArrayList<>(merged.path("required").values());
                    both.addAll(value.values());
                    merged.putArray("required").addAll(both);
                }
                case "properties" -> merged.set("properties", bothProperties(merged.path("properties"), value));
                default -> merged.putIfAbsent(entry.getKey(), value);
            }
        }
    }

    private static ObjectNode bothProperties(JsonNode first, JsonNode second) {
        ObjectNode both = JsonNodeFactory.instance.objectNode();
        first.properties().forEach(entry -> both.set(entry.getKey(), entry.getValue()));
        for (Map.Entry<String, JsonNode> entry : second.properties()) {
            JsonNode earlier = both.replace(entry.getKey(), entry.getValue());
            if (earlier != null && !earlier.equals(entry.getValue())) {
                both.putObject(entry.getKey())
                        .putArray("allOf")
                        .add(entry.getValue())
                        .add(earlier);
            }
        }
        return both;
    }

    private JsonNode resolve(String reference) {
        boolean isPointer = reference.equals("#") || reference.startsWith("#/");
        return isPointer
                ? root.at(URLDecoder.decode(reference.substring(1).replace("+", "%2B"), StandardCharsets.UTF_8))
                : root.findParents("$anchor").stream()
                        .filter(schema ->
                                reference.equals("#" + schema.path("$anchor").asString("")))
                        .findFirst()
                        .orElse(JsonNodeFactory.instance.missingNode());
    }

    private static Shape ofConstants(JsonNode constants) {
        List<String> names = new ArrayList<>();
        List<Shape> shapes = new ArrayList<>();
        for (JsonNode constant : constants) {
            switch (constant.getNodeType()) {
                case STRING -> names.add(constant.stringValue());
                case NUMBER -> shapes.add(NumberShape.DECIMAL);
                case BOOLEAN -> shapes.add(SimpleShape.BOOLEAN);
                case NULL -> shapes.add(SimpleShape.NULL);
                default -> shapes.add(SimpleShape.NOT_NULL);
            }
        }
        if (!names.isEmpty()) {
            shapes.add(0, EnumShape.of(names));
        }
        return UnionShape.of(shapes);
    }

    private Shape ofType(String type, JsonNode schema) {
        return switch (type) {
            case "string" -> {
                List<TextFormat> forms =
                        TextFormat.BY_SCHEMA_FORMAT.get(schema.path("format").asString(""));
                yield forms == null ? SimpleShape.TEXT : UnionShape.of(forms);
            }
            case "integer" -> NumberShape.BIG_INTEGER;
            case "number" -> NumberShape.DECIMAL;
            case "boolean" -> SimpleShape.BOOLEAN;
            case "null" -> SimpleShape.NULL;
            case "array" -> ofArray(schema);
            case "object" -> ofObject(schema);
            default -> SimpleShape.ANY;
        };
    }

    private Shape ofArray(JsonNode schema) {
        boolean olderTuple = schema.path("items").isArray();
        return new ListShape(
                schema.path(olderTuple ? "items" : "prefixItems")
                        .valueStream()
                        .map(item -> new ValueSpec(lazy(item)))
                        .toList(),
                new ValueSpec(lazy(schema.path(olderTuple ? "additionalItems" : "items"))),
                false);
    }

    private Shape ofObject(JsonNode schema) {
        Set<String> required = new LinkedHashSet<>();
        schema.path("required").forEach(name -> required.add(name.asString("")));
        Set<String> names = new LinkedHashSet<>(schema.path("properties").propertyNames());
        names.addAll(required);
        List<Property> properties = new ArrayList<>();
        for (String name : names) {
            JsonNode declared = schema.path("properties").path(name);
            // A union finds its tag among the constants, so those are not lazy.
            boolean isConstant = declared.has("const") || declared.has("enum");
            Shape shape = isConstant ? lazy(declared).resolved() : lazy(declared);
            properties.add(new Property(name, shape, required.contains(name)));
        }
        if (schema.has("patternProperties")) {
            // Where every other key has to match the one pattern, its schema is theirs.
            JsonNode patterns = schema.path("patternProperties");
            boolean only =
                    patterns.size() == 1 && !schema.path("additionalProperties").asBoolean(true);
            ValueSpec values = only ? new ValueSpec(lazy(patterns.iterator().next())) : ValueSpec.ANY;
            return new ObjectShape(properties, new ObjectShape.AdditionalProperties(SimpleShape.TEXT, values, true));
        }
        JsonNode additional =
                schema.path(schema.has("additionalProperties") ? "additionalProperties" : "unevaluatedProperties");
        return new ObjectShape(
                properties,
                additional.isBoolean() && !additional.booleanValue()
                        ? null
                        : new ObjectShape.AdditionalProperties(
                                SimpleShape.TEXT, new ValueSpec(lazy(additional)), !additional.isMissingNode()));
    }
}
