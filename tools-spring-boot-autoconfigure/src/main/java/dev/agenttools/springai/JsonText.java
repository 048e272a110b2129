package dev.agenttools.springai;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.json.JsonMapper;

/** Spring AI's convention for a result, on which some of its model clients rely: JSON, with plain text as a string. */
final class JsonText {

    private static final Pattern MARKER = Pattern.compile(
            "\\[Output truncated: (?<omitted>\\d{1,18}) of (?<size>\\d{1,18}) bytes omitted[^\\[\\]\\n]{0,400}]");

    private JsonText() {}

    /** The content as JSON. Output that was cut to the limit is cut further, so that its escapes fit in as well. */
    static String of(String content) {
        if (isJson(content)) {
            return content;
        }
        Matcher marker = MARKER.matcher(content);
        while (marker.find()) {
            String head = content.substring(0, marker.start());
            String tail = content.substring(marker.end());
            long kept = Long.parseLong(marker.group("size")) - Long.parseLong(marker.group("omitted"));
            // A tool's own text may quote a marker, whose figures then do not describe the text around it.
            long separators = size(head) + size(tail) - kept;
            if (separators >= 0 && separators <= 2) {
                return recut(head, marker, tail, size(content));
            }
        }
        return quote(content);
    }

    /** The text of a JSON string, so that it is redacted and cut by its lines. Any other result stays as it is. */
    static String unquote(@Nullable String result) {
        return result != null && result.startsWith("\"") && isJson(result)
                ? JsonMapper.shared().readValue(result, String.class)
                : String.valueOf(result);
    }

    private static String recut(String head, Matcher marker, String tail, int limit) {
        // The head ends with a separator and the tail starts with one, unless they are empty.
        String before = head.isEmpty() ? "" : head.substring(head.length() - 1);
        String after = tail.isEmpty() ? "" : tail.substring(0, 1);
        int room = limit - size(quote(before + marker.group() + after)) - growthOfCount(marker);
        String start = head.substring(0, head.length() - before.length());
        start = start.substring(0, fitting(start, tail.isEmpty() ? room : room / 2));
        StringBuilder end = new StringBuilder(tail.substring(after.length())).reverse();
        end.setLength(fitting(end.toString(), room - (size(quote(start)) - 2)));
        end.reverse();
        long omitted = Long.parseLong(marker.group("size")) - size(start) - size(end.toString());
        String note = marker.group()
                .replaceFirst("\\d+", Long.toString(omitted))
                .replaceFirst("offset=\\d+", "offset=" + size(start));
        return quote(start + before + note + after + end);
    }

    private static int growthOfCount(Matcher marker) {
        return marker.group("size").length() - marker.group("omitted").length();
    }

    /** The length of the longest start of a text that takes no more than so many bytes inside a JSON string. */
    private static int fitting(String text, int room) {
        int length = 0;
        int left = room;
        while (length < text.length()) {
            int next = text.codePointAt(length);
            boolean plain = next >= ' ' && next < 0x7f && next != '"' && next != '\\';
            left -= plain ? 1 : size(quote(Character.toString(next))) - 2;
            if (left < 0) {
                break;
            }
            length += Character.charCount(next);
        }
        return length;
    }

    private static boolean isJson(String text) {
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

    private static String quote(String text) {
        return JsonMapper.shared().writeValueAsString(text);
    }

    private static int size(String text) {
        return text.getBytes(UTF_8).length;
    }
}
