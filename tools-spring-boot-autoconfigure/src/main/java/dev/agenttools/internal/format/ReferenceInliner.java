package dev.agenttools.internal.format;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Replaces each {@code $ref} with its target, and unrolls recursion. Where it stops, the schema allows any content. */
final class ReferenceInliner {

    private static final int MAX_REPEATS = 3;
    private static final int MAX_DEPTH = 32;

    /** Definitions that refer to each other would otherwise grow exponentially. */
    private static final int MAX_ADDED_CHARACTERS = 100_000;

    private final ObjectNode root;
    private final int maxDepth;
    private final List<String> path = new ArrayList<>();
    private final Map<String, JsonNode> targets = new HashMap<>();
    private int added;
    private boolean stoppedAtDepth;

    private ReferenceInliner(ObjectNode root, int maxDepth) {
        this.root = root;
        this.maxDepth = maxDepth;
    }

    /** We go one level deeper at a time, so that a schema which is too large loses its deepest parts only. */
    static ObjectNode inline(ObjectNode root) {
        ObjectNode deepest = root;
        for (int depth = 0; depth <= MAX_DEPTH; depth++) {
            ReferenceInliner inliner = new ReferenceInliner(root, depth);
            ObjectNode inlined = inliner.copyOf(root);
            if (inliner.added > MAX_ADDED_CHARACTERS) {
                break;
            }
            deepest = inlined;
            if (!inliner.stoppedAtDepth) {
                break;
            }
        }
        return deepest;
    }

    private ObjectNode copyOf(ObjectNode schema) {
        ObjectNode copy = Json.object()
                .setAll(schema)
                .remove(List.of("$defs", "definitions", "$anchor", "$id"))
                .deepCopy();
        added += path.isEmpty() ? 0 : copy.toString().length();
        Keywords.walk(copy, this::replaceReference);
        return copy;
    }

    private void replaceReference(ObjectNode schema) {
        if (!schema.path("$ref").isString()) {
            return;
        }
        String reference = schema.remove("$ref").asString();
        JsonNode target = targets.computeIfAbsent(reference, key -> Keywords.resolve(root, key));
        boolean recursive = Collections.frequency(path, reference) >= MAX_REPEATS;
        stoppedAtDepth |= !recursive && path.size() >= maxDepth;
        if (recursive || path.size() >= maxDepth || added > MAX_ADDED_CHARACTERS) {
            if (target.has("type")) {
                schema.putIfAbsent("type", target.get("type"));
            }
            String note = path.contains(reference) ? " (nests in the same way)" : " (not described further)";
            schema.put("description", (Json.text(schema, "description") + note).strip());
        } else if (target instanceof ObjectNode definition) {
            path.add(reference);
            copyOf(definition).forEachEntry((keyword, value) -> Keywords.merge(schema, keyword, value));
            path.remove(path.size() - 1);
        }
    }
}
