package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentErrors;
import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.MemoryBudget;
import dev.agenttools.internal.support.Names;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The repair of one object: which property each key means, and what is absent. */
final class ObjectRepair {

    private final ObjectShape shape;
    private final JsonNode given;
    private final ArgumentPath at;
    private final boolean[] named;
    private final ObjectNode repaired = MemoryBudget.NODES.objectNode();
    private boolean changed;

    ObjectRepair(ObjectShape shape, JsonNode given, ArgumentPath at) {
        this.shape = shape;
        this.given = given;
        this.at = at;
        this.named = new boolean[shape.size()];
    }

    JsonNode result() {
        for (Map.Entry<String, JsonNode> entry : given.properties()) {
            int position = shape.positionOf(entry.getKey());
            if (position >= 0) {
                put(position, entry.getValue());
            } else {
                putUndeclared(entry.getKey(), entry.getValue());
            }
        }
        for (int i = 0; i < named.length; i++) {
            Property property = shape.property(i);
            Supplier<JsonNode> defaultNode = property.defaultNode();
            if (!named[i] && property.required()) {
                at.child(property.name())
                        .refuse(() -> "is required; expected "
                                + property.spec().shape().expected());
            } else if (defaultNode != null && !repaired.has(property.name())) {
                repaired.set(property.name(), defaultNode.get());
                at.memory().addTree(defaultNode.get());
                changed = true;
            }
        }
        return changed ? repaired : given;
    }

    private void put(int position, JsonNode value) {
        Property property = shape.property(position);
        ArgumentPath path = at.child(property.name());
        named[position] = true;
        if (!property.required() && meansAbsent(property.spec(), value, path)) {
            changed = true;
            return;
        }
        JsonNode result = property.spec().repair(value, path);
        changed |= Shape.wasRepaired(value, result);
        repaired.set(property.name(), result);
    }

    private static boolean meansAbsent(ValueSpec spec, JsonNode value, ArgumentPath path) {
        if (value.isNull()) {
            // Providers' strict modes have no other way to leave a key out.
            return !spec.nullable() && !spec.shape().includes(SimpleShape.NULL);
        }
        if (!ObjectShape.isPlaceholder(value) || path.attempt(spec.shape(), value) != null) {
            return false;
        }
        if (!path.rules().readOnly()) {
            path.refuse(() -> "expected " + spec.shape().expected()
                    + ", but got a placeholder; send a real value, or leave the key out if none is meant");
        }
        return true;
    }

    private void putUndeclared(String key, JsonNode value) {
        ObjectShape.AdditionalProperties additional = shape.additional();
        List<Integer> candidates = shape.candidatesFor(key);
        if (candidates.size() == 1) {
            int position = candidates.get(0);
            Property meant = shape.property(position);
            boolean spelledRight = given.has(meant.name());
            if (additional == null
                    || meant.aliases().contains(key)
                    || (!spelledRight && (meant.required() || !additional.intended()))) {
                changed = true;
                if (spelledRight || named[position]) {
                    at.child(key).refuse("repeats the key " + meant.name() + " in another spelling; send it once");
                } else {
                    put(position, value);
                }
                return;
            }
        }
        if (additional != null) {
            putAdditional(additional, key, value);
        } else if (at.rules().ignoreUnknown() && candidates.isEmpty()) {
            changed = true;
        } else {
            at.child(key).refuse(() -> unknown(key));
        }
    }

    private void putAdditional(ObjectShape.AdditionalProperties additional, String key, JsonNode value) {
        ArgumentPath path = at.child(key);
        String name = additional.repairKey(key, path);
        JsonNode result = additional.values().repair(value, path);
        changed |= Shape.wasRepaired(value, result) || !name.equals(key);
        if (repaired.replace(name, result) != null) {
            path.refuse("repeats another key in another spelling; send it once");
        }
    }

    private String unknown(String key) {
        List<String> names = shape.names();
        if (names.isEmpty()) {
            return "unknown key; none is allowed here";
        }
        return "unknown key; the nearest is " + Names.nearest(key, names, 1).get(0)
                + (names.size() > 1 ? ", and allowed are " + ArgumentErrors.listOf(names) : "");
    }
}
