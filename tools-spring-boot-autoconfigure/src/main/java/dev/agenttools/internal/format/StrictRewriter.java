package dev.agenttools.internal.format;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds the strict form of one schema. The form may allow more than the original, which the registry still enforces,
 * but it never keeps the model from a call that the original describes: such a schema has no strict form.
 */
final class StrictRewriter {

    private static final int OPENAI_LEVELS = 10;

    /** Bounds the stack, and the copies that inlining shared definitions makes. */
    private static final int MAX_LEVELS = 100;

    private static final int MAX_SCHEMAS = 20_000;

    private final ObjectNode root;
    private final StrictMode mode;
    private final ObjectNode definitions = Json.object();
    private final Map<String, String> definitionNames = new HashMap<>();
    private final Set<String> nullableReferences = new HashSet<>();
    private int schemas;
    private int levels;
    private int containers;

    private StrictRewriter(ObjectNode root, StrictMode mode) {
        this.root = root;
        this.mode = mode;
    }

    /** Returns null for a schema that the mode cannot express. */
    static @Nullable StrictSchema rewrite(ObjectNode root, StrictMode mode) {
        StrictRewriter rewriter = new StrictRewriter(root, mode);
        try {
            ObjectNode strict = rewriter.schema(root);
            if (!rewriter.definitions.isEmpty()) {
                strict.set("$defs", rewriter.definitions);
            }
            StrictSize size = StrictSize.of(strict);
            require(mode != StrictMode.OPENAI || size.isWithinOpenAiLimits());
            return new StrictSchema(strict.toString(), size);
        } catch (UnsupportedSchemaException ex) {
            return null;
        }
    }

    private ObjectNode schema(JsonNode given) {
        require(given.isObject() && ++schemas <= MAX_SCHEMAS && ++levels <= MAX_LEVELS);
        ObjectNode source = Json.object().setAll((ObjectNode) given);
        if (source.path("allOf").size() == 1 && source.path("allOf").get(0) instanceof ObjectNode only) {
            source.remove("allOf");
            source = merged(source, only);
        }
        require(Keywords.SHAPES.stream().noneMatch(source::has) && (levels == 1 || !source.has("$id")));
        ObjectNode constraints = Keywords.take(source, Keywords.CONSTRAINTS);
        ObjectNode strict;
        if (source.has("$ref")) {
            strict = reference(source);
        } else if (source.has("anyOf") || source.has("oneOf")) {
            strict = choice(source);
        } else {
            strict = byType(source, constraints);
        }
        String description = Json.text(source, source.has("description") ? "description" : "title");
        if (strict.has("$ref") && !(description.isEmpty() && constraints.isEmpty())) {
            // OpenAI takes nothing beside a reference.
            strict = Json.object().set("anyOf", Json.array().add(strict));
        }
        String inner = Json.text(strict, "description");
        if (!description.isEmpty() && !inner.startsWith(description)) {
            strict.put("description", (description + " " + inner).strip());
        }
        Keywords.describe(strict, constraints);
        levels--;
        return strict;
    }

    /** Joins two schemas that both hold, unless they say different things with one keyword. */
    private static ObjectNode merged(ObjectNode outer, JsonNode inner) {
        ObjectNode merged = outer.deepCopy();
        inner.forEachEntry((keyword, value) -> {
            JsonNode present = merged.putIfAbsent(keyword, value);
            require(present == null || present.equals(value) || keyword.equals("description"));
        });
        return merged;
    }

    private ObjectNode reference(ObjectNode source) {
        require(Stream.of("properties", "required", "items", "enum", "const", "anyOf", "oneOf")
                .noneMatch(source::has));
        String reference = Json.text(source, "$ref");
        if (mode == StrictMode.ANTHROPIC) {
            // Each use counts against the request's limits. Recursion ends at the bound on levels.
            return schema(Keywords.resolve(root, reference));
        }
        if (reference.equals("#")) {
            return Json.object().put("$ref", reference);
        }
        if (!definitionNames.containsKey(reference)) {
            String name = reference.substring(reference.lastIndexOf('/') + 1).replaceAll("\\W", "_");
            while (definitionNames.containsValue(name)) {
                name += "_";
            }
            definitionNames.put(reference, name);
            ObjectNode target = schema(Keywords.resolve(root, reference));
            definitions.set(name, target);
            if (Unions.takesNull(target, nullableReferences::contains)) {
                nullableReferences.add("#/$defs/" + name);
            }
        }
        return Json.object().put("$ref", "#/$defs/" + definitionNames.get(reference));
    }

    /** Nothing may stand beside a union, so each branch gets what they have in common. */
    private ObjectNode choice(ObjectNode source) {
        require(!(source.has("anyOf") && source.has("oneOf")));
        ObjectNode common = source.deepCopy().remove(List.of("anyOf", "oneOf", "description", "title"));
        List<ObjectNode> branches = new ArrayList<>();
        for (JsonNode branch : source.path(source.has("anyOf") ? "anyOf" : "oneOf")) {
            branches.add(schema(merged(common, branch)));
        }
        return union(branches);
    }

    private ObjectNode byType(ObjectNode source, ObjectNode constraints) {
        boolean listed = source.has("const") || source.has("enum");
        List<JsonNode> values = source.has("const")
                ? List.of(source.get("const"))
                : source.path("enum").valueStream().toList();
        require(values.stream().allMatch(JsonNode::isValueNode));
        List<String> types = Keywords.texts(source, "type");
        if (types.isEmpty()) {
            types = source.has("properties") ? List.of("object") : Scalars.typesOf(values);
        }
        List<ObjectNode> branches = new ArrayList<>();
        Set<String> carried = new HashSet<>();
        for (String type : types) {
            List<JsonNode> allowed =
                    values.stream().filter(value -> Scalars.fits(type, value)).toList();
            if (listed && allowed.isEmpty()) {
                continue;
            }
            ObjectNode strict = Json.object().put("type", type);
            if (listed && !type.equals("null")) {
                strict.putArray("enum").addAll(allowed);
            } else if (type.equals("object") || type.equals("array")) {
                addContents(type, source, strict);
            }
            constraints.forEachEntry((keyword, value) -> {
                if (mode.carries(type, keyword, value)) {
                    strict.set(keyword, value);
                    carried.add(keyword);
                }
            });
            branches.add(strict);
        }
        constraints.remove(carried);
        return union(branches);
    }

    private ObjectNode union(List<ObjectNode> branches) {
        require(!branches.isEmpty());
        return mode == StrictMode.OPENAI ? Unions.withNullFolded(branches) : Unions.of(branches);
    }

    private void addContents(String type, ObjectNode source, ObjectNode strict) {
        require(++containers <= OPENAI_LEVELS || mode != StrictMode.OPENAI);
        if (type.equals("array")) {
            strict.set("items", schema(source.path("items")));
        } else {
            addProperties(source, strict);
        }
        containers--;
    }

    private void addProperties(ObjectNode source, ObjectNode strict) {
        JsonNode declared = source.path("properties");
        JsonNode others =
                source.path(source.has("additionalProperties") ? "additionalProperties" : "unevaluatedProperties");
        // An object that says nothing of other keys is taken as closed, unless it is a map with no keys of its own.
        require(others.isMissingNode() ? !declared.isEmpty() || containers == 1 : !others.booleanValue(true));
        Set<String> needed = new HashSet<>(Keywords.texts(source, "required"));
        require(needed.stream().allMatch(declared::has));
        ObjectNode properties = strict.putObject("properties");
        ArrayNode required = strict.putArray("required");
        declared.forEachEntry((name, property) -> {
            boolean optional = !needed.contains(name);
            properties.set(name, optional && mode == StrictMode.OPENAI ? nullForAbsent(property) : schema(property));
            if (!optional || mode == StrictMode.OPENAI) {
                required.add(name);
            }
        });
        strict.put("additionalProperties", false);
    }

    private ObjectNode nullForAbsent(JsonNode property) {
        ObjectNode strict = schema(property);
        if (!Unions.takesNull(strict, nullableReferences::contains)) {
            return Unions.withNull(strict);
        }
        // Where null is a value of its own, such as "clear this field", the model could not say "leave it alone".
        require(property.path("default").isNull());
        return strict;
    }

    private static void require(boolean expressible) {
        if (!expressible) {
            throw new UnsupportedSchemaException();
        }
    }

    private static final class UnsupportedSchemaException extends RuntimeException {

        UnsupportedSchemaException() {
            super(null, null, false, false);
        }
    }
}
