package dev.agenttools.internal.format;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Unions of schemas that are already strict. */
final class Unions {

    private Unions() {}

    static ObjectNode of(List<ObjectNode> branches) {
        if (branches.size() == 1) {
            return branches.get(0);
        }
        ObjectNode union = Json.object();
        ArrayNode anyOf = union.putArray("anyOf");
        for (ObjectNode branch : branches) {
            if (branch.size() == 1 && branch.get("anyOf") instanceof ArrayNode nested) {
                anyOf.addAll(nested);
            } else {
                anyOf.add(branch);
            }
        }
        return union;
    }

    /** A union in which null is part of a branch's type, the one spelling that OpenAI's SDK also takes. */
    static ObjectNode withNullFolded(List<ObjectNode> branches) {
        List<ObjectNode> others = branches.stream()
                .filter(branch -> !Json.text(branch, "type").equals("null"))
                .toList();
        return others.isEmpty() || others.size() == branches.size() ? of(branches) : withNull(of(others));
    }

    static ObjectNode withNull(ObjectNode schema) {
        Optional<JsonNode> typed = Stream.concat(
                        Stream.of(schema), schema.path("anyOf").valueStream())
                .filter(branch -> branch.path("type").isString())
                .findFirst();
        if (typed.orElse(null) instanceof ObjectNode branch) {
            branch.set("type", Json.array().add(branch.get("type")).add("null"));
            if (branch.get("enum") instanceof ArrayNode values) {
                values.addNull();
            }
            return schema;
        }
        ObjectNode description = Keywords.take(schema, List.of("description"));
        return of(List.of(schema, Json.object().put("type", "null"))).setAll(description);
    }

    /** Whether a schema takes null, given which references do. */
    static boolean takesNull(JsonNode schema, Predicate<String> referenceTakesNull) {
        return Keywords.texts(schema, "type").contains("null")
                || (schema.has("$ref") && referenceTakesNull.test(Json.text(schema, "$ref")))
                || schema.path("anyOf").valueStream().anyMatch(branch -> takesNull(branch, referenceTakesNull));
    }
}
