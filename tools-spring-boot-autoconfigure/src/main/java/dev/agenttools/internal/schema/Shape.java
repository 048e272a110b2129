package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentPath;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a value may look like. A Java type's shape checks well-formed input, repairs the rest and writes the schema, so
 * the three cannot disagree. A raw schema's shape only repairs.
 */
public sealed interface Shape
        permits SimpleShape, NumberShape, TextFormat, EnumShape, ListShape, ObjectShape, UnionShape, ShapeReference {

    /** Completes the sentence "expected ...". */
    String expected();

    /** Returns the shape that matches the parser's current token, or null if no well-formed value starts with it. */
    @Nullable
    Shape match(JsonToken token, JsonParser parser);

    /**
     * Returns the same node if it is well-formed, and a new one if it has exactly one reading. Otherwise it records the
     * errors at the path. The given node is never changed.
     */
    JsonNode repair(JsonNode value, ArgumentPath at);

    /** Whether {@link #repair} changed the value. Comparing the trees instead would take time at every level. */
    @SuppressWarnings("ReferenceEquality")
    static boolean wasRepaired(JsonNode value, JsonNode repaired) {
        return value != repaired;
    }

    /** Adds this shape's keywords to a schema. */
    void describe(ObjectNode schema, SchemaWriter writer);

    /** Whether every value of the given kind is well-formed here. */
    default boolean includes(SimpleShape kind) {
        return false;
    }

    /** This shape, or the one that it refers to. */
    default Shape resolved() {
        return this;
    }
}
