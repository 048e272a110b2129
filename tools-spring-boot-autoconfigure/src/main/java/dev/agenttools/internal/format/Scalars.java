package dev.agenttools.internal.format;

import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The JSON Schema types of single values. */
final class Scalars {

    private Scalars() {}

    static boolean fits(String type, JsonNode value) {
        return switch (type) {
            case "string" -> value.isString();
            case "integer" -> value.isNumber() && value.canConvertToExactIntegral();
            case "number" -> value.isNumber();
            case "boolean" -> value.isBoolean();
            case "null" -> value.isNull();
            default -> false;
        };
    }

    /** The fewest types that cover the scalars among some values. */
    static List<String> typesOf(List<JsonNode> values) {
        boolean fractions = values.stream().anyMatch(value -> value.isNumber() && !fits("integer", value));
        return Stream.of("string", fractions ? "number" : "integer", "boolean", "null")
                .filter(type -> values.stream().anyMatch(value -> fits(type, value)))
                .toList();
    }
}
