package dev.agenttools.internal.repair;

import dev.agenttools.internal.schema.ObjectShape;
import dev.agenttools.internal.schema.Plain;
import dev.agenttools.internal.schema.Property;
import dev.agenttools.internal.schema.Shape;
import dev.agenttools.internal.schema.Slot;
import dev.agenttools.internal.schema.TextFormat;
import dev.agenttools.internal.support.Names;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The repair of one object: which property each key means, and what is absent. */
public final class ObjectRepair {

    private final ObjectShape shape;
    private final JsonNode given;
    private final Place at;
    private final boolean[] named;
    private final ObjectNode repaired = MemoryBudget.NODES.objectNode();
    private boolean changed;

    public ObjectRepair(ObjectShape shape, JsonNode given, Place at) {
        this.shape = shape;
        this.given = given;
        this.at = at;
        this.named = new boolean[shape.size()];
    }

    /** The key as it is bound, for keys that stand for numbers, enums or dates. */
    public static String repairKey(Shape keys, String key, Place at) {
        JsonNode repaired = keys.repair(StringNode.valueOf(key), at);
        return keys instanceof TextFormat format ? format.normalized(repaired.asString()) : repaired.asString();
    }

    public JsonNode result() {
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
            Supplier<JsonNode> fallback = property.fallback();
            if (!named[i] && property.required()) {
                at.child(property.name())
                        .refuse(() -> "is required; expected "
                                + property.slot().shape().expected());
            } else if (fallback != null && !repaired.has(property.name())) {
                repaired.set(property.name(), fallback.get());
                at.memory().addTree(fallback.get());
                changed = true;
            }
        }
        return changed ? repaired : given;
    }

    private void put(int position, JsonNode value) {
        Property property = shape.property(position);
        Place place = at.child(property.name());
        named[position] = true;
        if (!property.required() && meansAbsent(property.slot(), value, place)) {
            changed = true;
            return;
        }
        JsonNode result = property.slot().repair(value, place);
        changed |= Shape.isMended(value, result);
        repaired.set(property.name(), result);
    }

    private static boolean meansAbsent(Slot slot, JsonNode value, Place place) {
        if (value.isNull()) {
            // Providers' strict modes have no other way to leave a key out.
            return !slot.nullable() && !slot.shape().includes(Plain.NULL);
        }
        if (!ObjectShape.isPlaceholder(value) || place.attempt(slot.shape(), value) != null) {
            return false;
        }
        if (!place.rules().readOnly()) {
            place.refuse(() -> "expected " + slot.shape().expected()
                    + ", but got a placeholder; send a real value, or leave the key out if none is meant");
        }
        return true;
    }

    private void putUndeclared(String key, JsonNode value) {
        ObjectShape.Others others = shape.others();
        List<Integer> meanings = shape.meaningsOf(key);
        if (meanings.size() == 1) {
            int position = meanings.get(0);
            Property meant = shape.property(position);
            boolean spelledRight = given.has(meant.name());
            if (others == null
                    || meant.aliases().contains(key)
                    || (!spelledRight && (meant.required() || !others.intended()))) {
                changed = true;
                if (spelledRight || named[position]) {
                    at.child(key).refuse("repeats the key " + meant.name() + " in another spelling; send it once");
                } else {
                    put(position, value);
                }
                return;
            }
        }
        if (others != null) {
            putOther(others, key, value);
        } else if (at.rules().ignoreUnknown() && meanings.isEmpty()) {
            changed = true;
        } else {
            at.child(key).refuse(() -> unknown(key));
        }
    }

    private void putOther(ObjectShape.Others others, String key, JsonNode value) {
        Place place = at.child(key);
        String name = repairKey(others.keys(), key, place);
        JsonNode result = others.values().repair(value, place);
        changed |= Shape.isMended(value, result) || !name.equals(key);
        if (repaired.replace(name, result) != null) {
            place.refuse("repeats another key in another spelling; send it once");
        }
    }

    private String unknown(String key) {
        List<String> names = shape.names();
        if (names.isEmpty()) {
            return "unknown key; none is allowed here";
        }
        return "unknown key; the nearest is " + Names.nearest(key, names, 1).get(0)
                + (names.size() > 1 ? ", and allowed are " + Problems.listOf(names) : "");
    }
}
