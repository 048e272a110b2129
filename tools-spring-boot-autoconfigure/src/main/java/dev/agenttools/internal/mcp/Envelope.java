package dev.agenttools.internal.mcp;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** What the endpoint must know of a message before the SDK reads it. It builds no tree. */
final class Envelope {

    private @Nullable Object id;
    private @Nullable String method;
    private @Nullable Object requestId;
    private boolean nonObjectArguments;
    private boolean namesVersion;

    /** Reads a body. One that is not JSON gives an empty envelope, and is left for the SDK to refuse. */
    static Envelope of(byte[] body) {
        Envelope message = new Envelope();
        try (JsonParser parser = McpJson.MAPPER.createParser(body)) {
            parser.nextToken();
            message.read(parser, "");
            return message;
        } catch (JacksonException ex) {
            return new Envelope();
        }
    }

    @Nullable
    Object id() {
        return id;
    }

    @Nullable
    String method() {
        return method;
    }

    /** The id of the request that this message cancels, if it does. */
    @Nullable
    Object cancelledId() {
        return "notifications/cancelled".equals(method) ? requestId : null;
    }

    boolean hasNonObjectArguments() {
        return nonObjectArguments;
    }

    /** Whether it names its own revision, as each request does from 2026-07-28 on. */
    boolean namesVersion() {
        return namesVersion;
    }

    private void read(JsonParser parser, String parent) {
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            return;
        }
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            JsonToken value = parser.nextToken();
            String path = parent + " " + key;
            switch (path) {
                case " id" -> id = idOf(parser);
                case " method" -> method = parser.getValueAsString();
                case " params", " params _meta" -> read(parser, path);
                case " params requestId" -> requestId = idOf(parser);
                case " params arguments" ->
                    nonObjectArguments = value != JsonToken.START_OBJECT && value != JsonToken.VALUE_NULL;
                case " params _meta io.modelcontextprotocol/protocolVersion" -> namesVersion = true;
                default -> {}
            }
            parser.skipChildren();
        }
    }

    private static @Nullable Object idOf(JsonParser parser) {
        if (parser.currentToken().isNumeric()) {
            return parser.getNumberValue();
        }
        return parser.hasToken(JsonToken.VALUE_STRING) ? parser.getString() : null;
    }
}
