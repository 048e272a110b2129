package dev.agenttools.internal.mcp;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Finds a call whose arguments are no object, to which the SDK would never answer. It builds no tree. */
final class NonObjectArguments {

    private NonObjectArguments() {}

    /** The id of such a request, or null for any other body. */
    static @Nullable Object idOf(byte[] body) {
        try (JsonParser parser = McpJson.MAPPER.createParser(body)) {
            Object id = null;
            boolean nonObject = false;
            parser.nextToken();
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                JsonToken value = parser.nextToken();
                if (key.equals("params") && value == JsonToken.START_OBJECT) {
                    nonObject = hasNonObjectArguments(parser);
                } else if (key.equals("id") && (value.isNumeric() || value == JsonToken.VALUE_STRING)) {
                    id = value.isNumeric() ? parser.getNumberValue() : parser.getString();
                }
                parser.skipChildren();
            }
            return nonObject ? id : null;
        } catch (JacksonException leftToTheTransport) {
            return null;
        }
    }

    private static boolean hasNonObjectArguments(JsonParser parser) {
        boolean nonObject = false;
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            JsonToken value = parser.nextToken();
            nonObject |= key.equals("arguments") && value != JsonToken.START_OBJECT && value != JsonToken.VALUE_NULL;
            parser.skipChildren();
        }
        return nonObject;
    }
}
