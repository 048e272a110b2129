package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.Place;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a value may look like. A Java type's shape checks well-formed input, repairs the rest and writes the schema, so
 * the three cannot disagree. A raw schema's shape only repairs.
 */
public sealed interface Shape permits Plain, Numeric, TextFormat, Choice, ListShape, ObjectShape, Union, Reference {

    /** Completes the sentence "expected ...". */
    String expected();

    /** The shape that goes on from the parser's current token, or null if that starts no well-formed value. */
    @Nullable
    Shape taking(JsonToken token, JsonParser parser);

    /**
     * Returns the same node if it is well-formed, and a new one if it has exactly one reading. Otherwise it records the
     * problems at the place. The given node is never changed.
     */
    JsonNode repair(JsonNode value, Place at);

    /** Whether {@link #repair} changed the value. Comparing the trees instead would take time at every level. */
    @SuppressWarnings("ReferenceEquality")
    static boolean isMended(JsonNode value, JsonNode repaired) {
        return value != repaired;
    }

    /** Adds this shape's keywords to a schema. */
    void describe(ObjectNode schema, SchemaWriter writer);

    /** Whether every value of the given kind is well-formed here. */
    default boolean includes(Plain kind) {
        return false;
    }

    /** This shape, or the one that it refers to. */
    default Shape resolved() {
        return this;
    }
}
