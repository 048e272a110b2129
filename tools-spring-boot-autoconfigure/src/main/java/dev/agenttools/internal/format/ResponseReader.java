package dev.agenttools.internal.format;

import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Reads the envelope of a response as a tree of texts, in which each call's arguments are one text cut from the source.
 * Parsing and writing them again would round numbers and hide duplicate keys from the registry.
 *
 * @param api the API's name, for messages
 * @param argumentsKey the key under which the API has a call's arguments
 */
record ResponseReader(String api, String argumentsKey) {

    /** No envelope has a call deeper than this. */
    private static final int ENVELOPE_DEPTH = 8;

    /** The registry limits each call's arguments. A limit here would let one bad call fail its neighbours. */
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** Marks a call to another group's tool, which must not run one of ours that has the same name. */
    static String qualified(String group, String name) {
        return group.isEmpty() ? name : group + "." + name;
    }

    /** Refuses a turn that is not over, and tells whether it was cut off. */
    boolean isCutOff(String reason) {
        StopReason stop = StopReason.of(reason);
        // The reason is one of StopReason's own words here, so the message quotes nothing of the provider's.
        return switch (stop) {
            case FINISHED, CUT_OFF -> stop == StopReason.CUT_OFF;
            case PAUSED ->
                throw new IllegalArgumentException("The model has paused its turn and not finished it."
                        + " Test ToolFormat.isPaused first, and send such a turn back to let the model go on.");
            case PENDING -> throw refuse("it is still " + reason);
            case FAILED -> throw refuse("the turn ended as " + reason);
        };
    }

    JsonNode read(String json) {
        try (JsonParser parser = PARSERS.createParser(ObjectReadContext.empty(), json.toCharArray())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw refuse("it is not a JSON object");
            }
            JsonNode response = value(parser, json, 0);
            if (parser.nextToken() != null) {
                throw refuse("more follows its first JSON object");
            }
            if (response.hasNonNull("error")) {
                throw refuse("it reports an error");
            }
            return response;
        } catch (JacksonException ex) {
            // Jackson's message quotes the text, so it is not kept as the cause.
            throw refuse("it is not valid JSON, or is incomplete");
        }
    }

    /** Replaces the arguments that are text but no JSON object, and copies every other character. */
    String withValidArguments(String json) {
        read(json);
        StringBuilder repaired = new StringBuilder();
        int copied = 0;
        try (JsonParser parser = PARSERS.createParser(ObjectReadContext.empty(), json.toCharArray())) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isStructStart() && argumentsKey.equals(parser.currentName())) {
                    parser.skipChildren();
                } else if (token == JsonToken.VALUE_STRING && argumentsKey.equals(parser.currentName())) {
                    int start = (int) parser.currentTokenLocation().getCharOffset();
                    String valid = HistoryRepair.arguments(parser.getString());
                    if (!valid.equals(parser.getString())) {
                        repaired.append(json, copied, start).append(StringNode.valueOf(valid));
                        copied = (int) parser.currentLocation().getCharOffset();
                    }
                }
            }
        }
        return repaired.append(json, copied, json.length()).toString();
    }

    IllegalArgumentException refuse(String reason) {
        return new IllegalArgumentException("Cannot read calls from this text, because " + reason
                + ". Pass the whole body of a successful " + api + " response that was not streamed.");
    }

    private JsonNode value(JsonParser parser, String json, int depth) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NULL || depth > ENVELOPE_DEPTH) {
            parser.skipChildren();
            return NullNode.getInstance();
        }
        if (token == JsonToken.START_ARRAY) {
            ArrayNode array = Json.array();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                array.add(value(parser, json, depth + 1));
            }
            return array;
        }
        if (token == JsonToken.START_OBJECT) {
            ObjectNode object = Json.object();
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                boolean verbatim = parser.nextToken().isStructStart() && key.equals(argumentsKey);
                object.set(key, verbatim ? source(parser, json) : value(parser, json, depth + 1));
            }
            return object;
        }
        return StringNode.valueOf(parser.getString());
    }

    private static JsonNode source(JsonParser parser, String json) {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren();
        return StringNode.valueOf(
                json.substring(start, (int) parser.currentLocation().getCharOffset()));
    }
}
