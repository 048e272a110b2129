package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.Numbers;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The shapes that can be checked from the type of a token alone. */
public enum SimpleShape implements Shape {
    ANY("any JSON value", null),
    NOT_NULL("any JSON value but null", null),
    NULL("null", "null"),
    TEXT("a string", "string"),
    BOOLEAN("true or false", "boolean");

    private final String expected;
    private final @Nullable String type;

    SimpleShape(String expected, @Nullable String type) {
        this.expected = expected;
        this.type = type;
    }

    @Override
    public String expected() {
        return expected;
    }

    @Override
    public @Nullable Shape match(JsonToken token, JsonParser parser) {
        if (this == TEXT) {
            return token == JsonToken.VALUE_STRING ? this : null;
        }
        if (this == BOOLEAN) {
            return token.isBoolean() ? this : null;
        }
        if (token == JsonToken.VALUE_NULL) {
            return this == NOT_NULL ? null : this;
        }
        if (this == NULL) {
            return null;
        }
        return switch (token) {
            case START_OBJECT -> ObjectShape.OF_ANYTHING;
            case START_ARRAY -> ListShape.OF_ANYTHING;
            case VALUE_NUMBER_FLOAT -> NumberShape.DECIMAL.match(token, parser);
            default -> this;
        };
    }

    @Override
    public JsonNode repair(JsonNode value, ArgumentPath at) {
        JsonNode repaired = switch (this) {
            case ANY -> value;
            case NOT_NULL -> value.isNull() ? null : value;
            case NULL -> value.isNull() ? value : null;
            case TEXT -> value.isNumber() ? StringNode.valueOf(Numbers.asWritten(value)) : text(value);
            case BOOLEAN -> value.isBoolean() ? value : spelledBoolean(value);
        };
        return repaired != null ? repaired : at.refuse(value, this);
    }

    private static @Nullable JsonNode text(JsonNode value) {
        return value.isString() ? value : null;
    }

    private static @Nullable JsonNode spelledBoolean(JsonNode value) {
        String word = value.isString() ? value.stringValue().strip() : "";
        boolean isTrue = word.equalsIgnoreCase("true");
        return isTrue || word.equalsIgnoreCase("false") ? BooleanNode.valueOf(isTrue) : null;
    }

    @Override
    public void describe(ObjectNode schema, SchemaWriter writer) {
        if (type != null) {
            schema.put("type", type);
        }
    }

    @Override
    public boolean includes(SimpleShape kind) {
        return this == kind || this == ANY || (this == NOT_NULL && kind != NULL);
    }
}
