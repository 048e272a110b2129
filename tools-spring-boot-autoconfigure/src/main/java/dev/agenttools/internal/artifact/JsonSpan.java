package dev.agenttools.internal.artifact;

import dev.agenttools.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.StringJoiner;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** Where one value lies in JSON text, in bytes. It is found without holding any value in memory. */
record JsonSpan(long start, long size) {

    private static final int KEYS_SHOWN = 500;

    static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    static JsonSpan locate(InputStream in, String pointer) throws IOException {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), in)) {
            JsonToken root = parser.nextToken();
            if (root == null || !root.isStructStart()) {
                throw notJson();
            }
            int step = 1;
            for (JsonPointer rest = compile(pointer); !rest.matches(); rest = rest.tail()) {
                enter(parser, rest, step++);
            }
            JsonSpan value = measure(parser);
            // A log that starts with "[2024-01-01]" reads as JSON up to here.
            parser.nextToken();
            return value;
        } catch (JacksonIOException ex) {
            throw ex.getCause();
        } catch (JacksonException ex) {
            throw notJson();
        }
    }

    /** Also takes a pointer as a URI fragment, or without its first slash. */
    private static JsonPointer compile(String pointer) {
        String path = pointer.strip().replaceFirst("^#(?=/|$)", "");
        return JsonPointer.compile(path.isEmpty() || path.startsWith("/") ? path : "/" + path);
    }

    /** Moves from the start of a value to the start of the child that the pointer's first step names. */
    private static void enter(JsonParser parser, JsonPointer pointer, int step) {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            StringJoiner keys = new StringJoiner(", ", "an object whose keys include: ", "");
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                parser.nextToken();
                if (pointer.matchesProperty(key)) {
                    return;
                }
                if (keys.length() + key.length() < KEYS_SHOWN) {
                    keys.add(key);
                }
                parser.skipChildren();
            }
            throw missing(step, keys.setEmptyValue("an object without that key").toString());
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            long length = 0;
            for (; parser.nextToken() != JsonToken.END_ARRAY; length++) {
                if (length == pointer.getMatchingIndex()) {
                    return;
                }
                parser.skipChildren();
            }
            throw missing(step, "an array of length " + length);
        }
        throw missing(step, "a value that is neither an object nor an array");
    }

    private static JsonSpan measure(JsonParser parser) {
        long start = parser.currentTokenLocation().getByteOffset();
        if (parser.currentToken() == JsonToken.VALUE_STRING) {
            parser.readString(Writer.nullWriter());
        } else if (parser.currentToken().isStructStart()) {
            parser.skipChildren();
        } else {
            return new JsonSpan(start, parser.getStringLength());
        }
        return new JsonSpan(start, parser.currentLocation().getByteOffset() - start);
    }

    private static ToolException missing(int step, String parent) {
        return ArtifactTools.invalid("'pointer' names no value: its step " + step + " is not in " + parent
                + ". A pointer looks like /orders/0/total, with indexes from 0.");
    }

    private static ToolException notJson() {
        return ArtifactTools.invalid(
                "The artifact is not a complete JSON object or array, so 'pointer' does not apply. Leave it out.");
    }
}
