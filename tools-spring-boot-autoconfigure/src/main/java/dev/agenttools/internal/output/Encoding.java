package dev.agenttools.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.agenttools.ToolExecutionContext;
import java.util.function.IntFunction;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.json.JsonMapper;

/** How a bridge sends a result on. As an attribute of the context, it makes the limit hold for what is sent. */
public enum Encoding {
    /** As it is. */
    PLAIN,
    /** As JSON, which for any other text means in quotes and with escapes. */
    JSON;

    static Encoding of(ToolExecutionContext context) {
        Encoding given = context.get(Encoding.class);
        return given != null ? given : PLAIN;
    }

    /** Whether the text is one JSON value. */
    public static boolean isJson(String text) {
        try (JsonParser parser = JsonMapper.shared().createParser(text)) {
            if (parser.nextToken() == null) {
                return false;
            }
            parser.skipChildren();
            return parser.nextToken() == null;
        } catch (JacksonException ex) {
            return false;
        }
    }

    /** The text as it is sent. */
    public String encode(String text) {
        return this == PLAIN || isJson(text) ? text : JsonMapper.shared().writeValueAsString(text);
    }

    /** Whether text that is within the limit stays so when it is sent. */
    boolean keepsWithin(int limit, String text) {
        // An escape takes six bytes at most.
        return this == PLAIN || text.length() <= (limit - 2) / 6 || sizeOf(text) <= limit;
    }

    /** Asks for text of ever fewer bytes until it is within the limit when it is sent. */
    String fit(int limit, IntFunction<String> within) {
        int bytes = limit;
        String text = within.apply(bytes);
        while (bytes > OutputLimits.SMALLEST && !keepsWithin(limit, text)) {
            bytes = Math.max(OutputLimits.SMALLEST, (int) ((long) bytes * limit / sizeOf(text)) - 1);
            text = within.apply(bytes);
        }
        return text;
    }

    private int sizeOf(String text) {
        return encode(text).getBytes(UTF_8).length;
    }
}
