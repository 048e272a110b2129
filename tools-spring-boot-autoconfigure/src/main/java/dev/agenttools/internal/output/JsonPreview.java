package dev.agenttools.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.agenttools.internal.output.JsonPart.Container;
import dev.agenttools.internal.output.JsonPart.Gap;
import dev.agenttools.internal.output.JsonPart.Literal;
import dev.agenttools.internal.output.JsonPart.Member;
import dev.agenttools.internal.output.JsonPart.Text;
import java.util.List;
import java.util.regex.Pattern;

/** Writes what fits of a JSON value as valid JSON, with a note in each place where something was left out. */
final class JsonPreview {

    /** Under a smaller byte limit, notes are brief. */
    static final int FULL_NOTES_FROM = 1000;

    private static final String NOTE_KEY = "_truncated";
    private static final int MAX_KEY_IN_NOTE = 80;
    private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z_]\\w*");

    private final StringBuilder json = new StringBuilder();
    private final StringBuilder path = new StringBuilder("$");
    private final TruncationMarker marker;
    private final boolean brief;

    private JsonPreview(TruncationMarker marker, OutputLimits limits) {
        this.marker = marker;
        this.brief = limits.bytes() < FULL_NOTES_FROM;
    }

    /** The trimmer only estimates the size of notes, so this searches for the largest budget whose text fits. */
    static String of(JsonPart root, TruncationMarker marker, OutputLimits limits) {
        String onlyMarker = '"' + marker.text(TruncationMarker.Form.SHORTEST, marker.size(), 0) + '"';
        String best = root instanceof Container container && container.array() ? "[" + onlyMarker + "]" : onlyMarker;
        long low = 0;
        long high = limits.bytes() * 3L / 2 + 256;
        while (high - low > 1 + limits.bytes() / 2000) {
            long budget = (low + high) / 2;
            String text = new JsonPreview(marker, limits).within(root, budget, limits);
            if (text.getBytes(UTF_8).length <= limits.bytes()) {
                best = text;
                low = budget;
            } else {
                high = budget;
            }
        }
        return best;
    }

    /** An array of several lines keeps one item to a line, so the line limit counts its items. The rest is one line. */
    private String within(JsonPart root, long budget, OutputLimits limits) {
        JsonTrimmer trimmer = new JsonTrimmer(limits);
        if (root instanceof Container items && items.array() && marker.lines() > 1) {
            boolean allFit = items.count() + (items.unfinished() ? 1 : 0) <= limits.lines();
            int maxItems = allFit ? Integer.MAX_VALUE : Math.max(1, limits.lines() - 1);
            write(trimmer.trim(items, budget, maxItems), limits.lines() > 1 ? ",\n" : ",");
        } else {
            write(trimmer.trim(root, budget));
        }
        return json.toString();
    }

    private void write(JsonPart value) {
        if (value instanceof Container container) {
            write(container, ",");
        } else if (value instanceof Text text) {
            json.append('"').append(decode(text.head()));
            if (text.omitted() > 0) {
                json.append(note(text));
            }
            json.append(decode(text.tail())).append('"');
        } else if (value instanceof Literal literal) {
            json.append(decode(literal.text()));
        }
    }

    private void write(Container container, String separator) {
        json.append(container.array() ? '[' : '{');
        int start = json.length();
        write(container.head(), 0, separator);
        if (container.gap() != null || container.unfinished()) {
            json.append(container.array() ? "" : '"' + NOTE_KEY + "\":");
            json.append('"').append(note(container)).append('"').append(separator);
        }
        write(container.tail(), container.count() - container.tail().size(), separator);
        json.setLength(Math.max(start, json.length() - separator.length()));
        json.append(container.array() ? ']' : '}');
    }

    private void write(List<Member> members, long firstIndex, String separator) {
        long index = firstIndex;
        int parentPath = path.length();
        for (Member member : members) {
            String key = member.key() == null ? null : decode(member.key());
            if (key != null) {
                json.append('"').append(key).append("\":");
            }
            if (member.value() instanceof Container) {
                path.append(key == null ? "[" + index + "]" : step(key));
            }
            write(member.value());
            json.append(separator);
            path.setLength(parentPath);
            index++;
        }
    }

    private String note(Text text) {
        String amount = text.omitted() + " of " + text.length() + " bytes";
        return brief
                ? marker.brief("truncated " + amount)
                : marker.inString(amount, text.offset() + text.head().length);
    }

    private String note(Container container) {
        long first = container.head().size();
        long end = container.count() - container.tail().size();
        String amount = (end - first) + " of " + container.count() + (container.array() ? " items" : " keys");
        Gap gap = container.gap();
        if (gap == null) {
            return brief ? marker.brief("truncated " + amount) : marker.full(amount + " omitted", "");
        }
        String which = gap.key() == null || gap.key().length > MAX_KEY_IN_NOTE
                ? "indexes " + first + "-" + (end - 1)
                : "from '" + decode(gap.key()) + "'";
        if (brief) {
            return marker.brief("truncated " + amount + ", " + which);
        }
        return marker.full(
                amount + " omitted, " + which,
                "query_artifact with id=" + marker.artifactId() + " and path=" + path
                        + (container.array() ? "[" + first + ":" + end + "]" : ".*")
                        + " or a filter, or read_artifact with offset=" + gap.offset());
    }

    /** The key still has its JSON escapes, which suits a path that is written inside a JSON string. */
    private static String step(String key) {
        return PLAIN_KEY.matcher(key).matches()
                ? "." + key
                : "['" + key.replace("\\\\", "\\\\\\\\").replace("'", "\\\\'") + "']";
    }

    private static String decode(byte[] text) {
        return new String(text, UTF_8);
    }
}
