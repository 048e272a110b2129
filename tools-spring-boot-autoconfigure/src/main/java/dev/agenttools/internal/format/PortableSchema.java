package dev.agenttools.internal.format;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.agenttools.ToolDefinition;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A tool as every model client of Spring AI and LangChain4j can carry it. A bridge cannot tell which client it serves,
 * and some keep only the root's {@code properties} and {@code required}, or convert to OpenAPI's subset. The schema may
 * allow more than the tool's own, which the registry still enforces.
 *
 * @param description the tool's description, followed by the rules for the arguments that the schema cannot carry
 * @param schema an object with properties, and without references
 */
public record PortableSchema(String description, String schema) {

    private static final Set<String> CARRIED_AT_ROOT = Set.of("type", "properties", "required", "description");
    private static final List<String> ANNOTATIONS =
            List.of("$schema", "$id", "$comment", "title", "default", "examples");

    private static final LoadingCache<ToolDefinition, PortableSchema> CACHE =
            Caffeine.newBuilder().weakKeys().build(PortableSchema::convert);

    public static PortableSchema of(ToolDefinition tool) {
        return CACHE.get(tool);
    }

    /** Whether OpenAI's strict mode can express the schema. */
    public boolean hasStrictForm() {
        return StrictRewriter.rewrite((ObjectNode) Json.read(schema), StrictMode.OPENAI) != null;
    }

    /**
     * The schema, with each constraint that a strict mode refuses moved into a description. LangChain4j turns strict mode
     * on without telling a tool provider, and passes constraints on as they are.
     */
    public ObjectNode withStrictConstraints(boolean anthropic) {
        StrictMode mode = anthropic ? StrictMode.ANTHROPIC : StrictMode.OPENAI;
        ObjectNode root = (ObjectNode) Json.read(schema);
        root.path("properties")
                .forEach(property -> Keywords.walk(property, each -> {
                    String type = Json.text(each, "type");
                    boolean holdsObjects = each.findValue("properties") != null;
                    List<String> refused = Keywords.CONSTRAINTS.stream()
                            .filter(keyword -> each.has(keyword)
                                    && (holdsObjects || !mode.carries(type, keyword, each.get(keyword))))
                            .toList();
                    Keywords.describe(each, Keywords.take(each, refused));
                }));
        return root;
    }

    private static PortableSchema convert(ToolDefinition tool) {
        ObjectNode root = Json.read(tool.inputSchema()) instanceof ObjectNode given
                ? ReferenceInliner.inline(given).remove(ANNOTATIONS)
                : Json.object();
        Keywords.walk(root, PortableSchema::mergeAllOf);
        ObjectNode rules = root.deepCopy().remove(CARRIED_AT_ROOT);
        if (rules.path("additionalProperties").isBoolean()) {
            rules.remove("additionalProperties");
        }
        JsonNode description = root.get("description");
        root = RootSchema.asPlainObject(root);
        ProviderQuirks.openAi(root);
        ObjectNode refused =
                Keywords.take(root.withObjectProperty("properties"), ProviderQuirks.refusedByAnthropic(root));
        if (!refused.isEmpty()) {
            rules.set("properties", refused);
            List<String> required = Keywords.texts(root, "required");
            root.put("additionalProperties", true).remove("required");
            for (String name : required) {
                (refused.has(name) ? rules : root).withArrayProperty("required").add(name);
            }
        }
        // RootSchema puts its rules into the root's description, which some clients drop.
        root.remove("description");
        if (description != null) {
            root.set("description", description);
        }
        Keywords.walk(root, PortableSchema::simplify);
        String text = rules.isEmpty()
                ? tool.description()
                : (tool.description() + "\nThe arguments must also match this JSON Schema: " + rules).strip();
        return new PortableSchema(text, root.toString());
    }

    /** Pydantic and others wrap a described reference in an {@code allOf} of one. */
    private static void mergeAllOf(ObjectNode schema) {
        if (schema.path("allOf").size() == 1) {
            schema.remove("allOf").path(0).forEachEntry((keyword, value) -> Keywords.merge(schema, keyword, value));
        }
    }

    /** Spring AI's Gemini client drops or fails on each of these forms. */
    private static void simplify(ObjectNode schema) {
        if (schema.has("allOf")) {
            schema.remove("allOf")
                    .forEach(part -> part.forEachEntry((keyword, value) -> Keywords.merge(schema, keyword, value)));
        }
        if (schema.has("oneOf") && !schema.has("anyOf")) {
            schema.set("anyOf", schema.remove("oneOf"));
        }
        if (schema.has("const")) {
            JsonNode value = schema.remove("const");
            schema.putArray("enum").add(value);
            Scalars.typesOf(List.of(value)).forEach(type -> schema.put("type", type));
        }
        if (schema.get("enum") instanceof ArrayNode values
                && schema.path("type").isArray()
                && Keywords.texts(schema, "type").contains("null")) {
            // The union below has a branch for null.
            values.removeNulls();
        }
        if (schema.path("enum").valueStream().anyMatch(value -> !value.isString())) {
            Keywords.describe(schema, Keywords.take(schema, List.of("enum")));
        }
        schema.removeNulls();
        if (schema.path("items").isBoolean()) {
            schema.putObject("items");
        }
        if (schema.get("properties") instanceof ObjectNode properties) {
            properties.removeIf(BooleanNode.FALSE::equals);
            properties.properties().stream()
                    .filter(property -> property.getValue().isBoolean())
                    .forEach(property -> property.setValue(Json.object()));
        }
        if (schema.get("anyOf") instanceof ArrayNode branches) {
            branches.removeIf(BooleanNode.FALSE::equals);
            // A branch that allows anything leaves nothing for the union to say.
            if (branches.isEmpty() || branches.valueStream().anyMatch(JsonNode::isBoolean)) {
                schema.remove("anyOf");
            }
        }
        if (schema.path("type").isArray()) {
            splitTypes(schema);
        }
    }

    /** Turns a list of types into a union whose branches keep the constraints. */
    private static void splitTypes(ObjectNode schema) {
        List<String> types = Keywords.texts(schema, "type");
        ObjectNode annotations = Keywords.take(schema, List.of("description", "title", "default"));
        ObjectNode constraints = schema.deepCopy();
        ArrayNode branches = schema.removeAll().setAll(annotations).putArray("anyOf");
        for (String type : types) {
            ObjectNode branch = type.equals("null") ? Json.object() : constraints.deepCopy();
            branch.remove(type.equals("array") ? List.of() : List.of("items"));
            branch.remove(type.equals("object") ? List.of() : List.of("properties", "required"));
            branches.add(branch.put("type", type));
        }
    }
}
