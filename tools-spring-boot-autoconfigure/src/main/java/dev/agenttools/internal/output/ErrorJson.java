package dev.agenttools.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.agenttools.ToolError;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.databind.ObjectWriter;

/** Writes a failure as one line of JSON. To fit a limit, texts are shortened and details are left out. */
final class ErrorJson {

    private static final Set<String> FIXED_KEYS = Set.of("error", "message", "tool_name");
    private static final String ELLIPSIS = "...";
    private static final int LONGEST_NAME = 128;

    private ErrorJson() {}

    static String write(String toolName, ToolError error, int limit, Supplier<ObjectWriter> json) {
        int remaining = limit - object(error, "", "", "").length();
        String name = escape(toolName, Math.min(LONGEST_NAME, remaining / 2));
        remaining -= size(name);
        // A detail such as an approval's id is of no use in part, while the start of a message is.
        int reserved = size(escape(error.message(), remaining / 3));
        StringBuilder details = new StringBuilder();
        for (Map.Entry<String, Object> detail : error.details().entrySet()) {
            String member = member(detail, json.get());
            if (size(member) <= remaining - reserved) {
                details.append(member);
                remaining -= size(member);
            }
        }
        return object(error, escape(error.message(), remaining), name, details.toString());
    }

    private static String object(ToolError error, String message, String name, String details) {
        return "{\"error\":\"" + error.code().text() + "\",\"message\":\"" + message + "\",\"tool_name\":\"" + name
                + "\"" + details + "}";
    }

    private static String member(Map.Entry<String, Object> detail, ObjectWriter json) {
        String key = String.valueOf(detail.getKey());
        if (FIXED_KEYS.contains(key)) {
            return "";
        }
        try {
            return wellFormed(",\"" + escape(key) + "\":" + json.writeValueAsString(detail.getValue()));
        } catch (JacksonException ex) {
            // The failure itself matters more than a detail of it.
            return "";
        }
    }

    /** The inside of a JSON string for the longest start of a text that fits. */
    private static String escape(String text, int remaining) {
        if (text.length() <= remaining) {
            String whole = escape(text);
            if (size(whole) <= remaining) {
                return whole;
            }
        }
        if (remaining < ELLIPSIS.length()) {
            return "";
        }
        StringBuilder start = new StringBuilder();
        int left = remaining - ELLIPSIS.length();
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            String character = escape(Character.toString(text.codePointAt(i)));
            left -= size(character);
            if (left < 0) {
                break;
            }
            start.append(character);
        }
        return start.append(ELLIPSIS).toString();
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        JsonStringEncoder.getInstance().quoteAsString(text, escaped);
        return wellFormed(escaped.toString());
    }

    /** Replaces each half of a surrogate pair that stands alone. */
    private static String wellFormed(String text) {
        return new String(text.getBytes(UTF_8), UTF_8);
    }

    private static int size(String text) {
        return text.getBytes(UTF_8).length;
    }
}
