package dev.agenttools.internal.artifact;

import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads a JSON value into maps and lists, and gives up once it would take more than a few megabytes. */
final class BoundedValueReader {

    private static final int MAX_WEIGHT = 1024 * 1024;

    /** A character weighs one, and each value this much more. */
    private static final int VALUE_WEIGHT = 16;

    private final StringBuilder string = new StringBuilder();
    private final Writer stringWriter = new StringCollector();
    private long weight;

    /** Reads the value at the parser's token. If it is too large, the parser is left somewhere inside it. */
    @Nullable
    Object read(JsonParser parser) {
        weight = 0;
        return value(parser);
    }

    /** Whether the last value was too large, so that what was returned is incomplete. */
    boolean gaveUp() {
        return weight > MAX_WEIGHT;
    }

    private @Nullable Object value(JsonParser parser) {
        weight += VALUE_WEIGHT;
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(parser);
            case START_ARRAY -> array(parser);
            case VALUE_STRING -> {
                string.setLength(0);
                parser.readString(stringWriter);
                yield string.toString();
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
                weight += parser.getStringLength();
                yield parser.getNumberValueExact();
            }
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
    }

    private Object object(JsonParser parser) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        while (!gaveUp() && parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            weight += name.length();
            parser.nextToken();
            members.put(name, value(parser));
        }
        return members;
    }

    private Object array(JsonParser parser) {
        List<@Nullable Object> items = new ArrayList<>();
        while (!gaveUp() && parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(value(parser));
        }
        return items;
    }

    private final class StringCollector extends Writer {

        @Override
        public void write(char[] chars, int offset, int length) {
            weight += length;
            if (!gaveUp()) {
                string.append(chars, offset, length);
            }
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
