package dev.agenttools.internal.format;

import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes the root of a schema an object with properties. A combinator there would fail the whole request, so its
 * branches' properties are listed together, and the rule between them moves into the description.
 */
final class RootSchema {

    private static final List<String> REFUSED = List.of("$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const");

    private final ObjectNode root;
    private final Map<String, Set<JsonNode>> properties = new LinkedHashMap<>();
    private final IdentityHashMap<JsonNode, Set<String>> visited = new IdentityHashMap<>();

    private RootSchema(ObjectNode root) {
        this.root = root;
    }

    static ObjectNode asPlainObject(JsonNode schema) {
        ObjectNode root = schema instanceof ObjectNode object ? object : Json.object();
        root.remove("$schema");
        inlineReference(root);
        if (REFUSED.stream().anyMatch(root::has)) {
            new RootSchema(root).flatten();
        } else if (!root.has("properties") && !root.has("additionalProperties")) {
            // The empty list of properties that follows must not read as "no arguments".
            root.put("additionalProperties", true);
        }
        root.put("type", "object").withObjectProperty("properties");
        return root;
    }

    /** Many generators write the root as a reference to a definition. */
    private static void inlineReference(ObjectNode root) {
        if (Keywords.resolve(root, Json.text(root, "$ref")) instanceof ObjectNode target
                && !root.has("properties")
                && !root.has("required")) {
            ObjectNode copy = target.deepCopy();
            root.remove("$ref");
            copy.properties().forEach(keyword -> root.putIfAbsent(keyword.getKey(), keyword.getValue()));
        }
    }

    private void flatten() {
        keepTargetsOfReferences();
        Set<String> required = collect(root);
        Keywords.describe(root, Keywords.take(root, REFUSED));
        ObjectNode merged = root.putObject("properties");
        properties.forEach((name, schemas) -> {
            if (schemas.size() == 1) {
                merged.set(name, schemas.iterator().next().deepCopy());
            } else {
                schemas.forEach(each -> merged.withObjectProperty(name)
                        .withArrayProperty("anyOf")
                        .add(each.deepCopy()));
            }
        });
        root.remove("required");
        required.forEach(name -> root.withArrayProperty("required").add(name));
        // The list is looser than the tool's own schema, so it is no basis for a strict one.
        root.put("additionalProperties", true);
    }

    /** Gathers the properties of a schema and its branches, and returns those that every valid call has. */
    private Set<String> collect(JsonNode schema) {
        Set<String> required = new LinkedHashSet<>(Keywords.texts(schema, "required"));
        Set<String> known = visited.putIfAbsent(schema, required);
        if (known != null) {
            return known;
        }
        schema.path("properties")
                .forEachEntry((name, property) -> properties
                        .computeIfAbsent(name, first -> new LinkedHashSet<>())
                        .add(property));
        if (schema.has("$ref")) {
            required.addAll(collect(Keywords.resolve(root, Json.text(schema, "$ref"))));
        }
        schema.path("allOf").forEach(branch -> required.addAll(collect(branch)));
        for (String choice : List.of("anyOf", "oneOf")) {
            List<Set<String>> branches =
                    schema.path(choice).valueStream().map(this::collect).toList();
            branches.stream()
                    .flatMap(Set::stream)
                    .filter(name -> branches.stream().allMatch(branch -> branch.contains(name)))
                    .toList()
                    .forEach(required::add);
        }
        return required;
    }

    /** A reference into a branch would dangle once the branch is gone, so its target becomes a definition. */
    private void keepTargetsOfReferences() {
        Map<String, JsonNode> targets = new LinkedHashMap<>();
        Keywords.walk(root, schema -> {
            String reference = Json.text(schema, "$ref");
            if (Keywords.COMBINATORS.stream().anyMatch(keyword -> reference.startsWith("#/" + keyword + "/"))) {
                String name = reference.replaceAll("\\W", "_");
                targets.put(name, Keywords.resolve(root, reference));
                schema.put("$ref", "#/$defs/" + name);
            }
        });
        targets.forEach((name, target) -> root.withObjectProperty("$defs").set(name, target.deepCopy()));
    }
}
