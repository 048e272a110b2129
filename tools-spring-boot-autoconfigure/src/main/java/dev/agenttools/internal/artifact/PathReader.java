package dev.agenttools.internal.artifact;

import dev.agenttools.ToolException;
import dev.agenttools.internal.artifact.Selector.Name;
import dev.agenttools.internal.artifact.Selector.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Splits a JSONPath into steps. Jayway's own evaluation of a path needs the whole document in memory, so it gets only
 * the expressions of filters.
 */
final class PathReader {

    static final String QUOTED = "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"";

    static final int MAX_LENGTH = 2000;
    private static final String NAME = "[^\\s.,:*?\\[\\](){}=!<>&|~'\"]+";
    private static final String INDEX = "-?\\d{1,18}";

    private final String text;
    private int position;

    private PathReader(String text) {
        this.text = text;
    }

    static List<Selector> read(String path) {
        if (path.length() > MAX_LENGTH) {
            throw ArtifactTools.invalid("'path' is too long. Use at most " + MAX_LENGTH + " characters.");
        }
        String text = path.strip();
        PathReader reader = new PathReader(text.isEmpty() || "$.[".indexOf(text.charAt(0)) >= 0 ? text : "$." + text);
        if (text.startsWith("/")) {
            throw reader.expected("a path that starts with $");
        }
        reader.take("\\$(?:\\.$)?");
        List<Selector> steps = reader.steps();
        reader.require("$", "'.', '[' or the end");
        return steps;
    }

    /** Reads steps for as long as there are any. */
    List<Selector> steps() {
        List<Selector> steps = new ArrayList<>();
        while (isAt("[.\\[{]")) {
            boolean descends = take("\\.\\.") != null;
            if (!descends) {
                take("\\.");
            }
            Selector step = step();
            steps.add(descends ? new Selector.Descendants(step) : step);
        }
        return steps;
    }

    private Selector step() {
        if (take("[\\[{]") == null) {
            if (take("(?:length|size|count)\\(\\)") != null) {
                return new Selector.Length();
            }
            if (isAt("\\w+\\(")) {
                throw expected("a name or length(), which is the only function of a path");
            }
            return take("\\*") != null
                    ? new Selector.Wildcard()
                    : new Name(require(NAME, "a name").group());
        }
        List<Selector> selectors = new ArrayList<>();
        do {
            take("\\s*");
            selectors.add(selector());
        } while (take("\\s*,") != null);
        require("\\s*[\\]}]", "',' or ']'");
        if (selectors.size() == 1) {
            return selectors.get(0);
        }
        return selectors.stream().allMatch(Name.class::isInstance) && !isAt("[.\\[]")
                ? new Selector.Fields(
                        selectors.stream().map(name -> ((Name) name).name()).toList())
                : new Selector.Union(selectors);
    }

    private Selector selector() {
        if (take("\\?") != null) {
            return QueryFilter.read(this);
        }
        if (take("\\*") != null) {
            return new Selector.Wildcard();
        }
        MatchResult slice = take("(%s)?\\s*:\\s*(%s)?(?:\\s*:\\s*([1-9]\\d{0,8})?)?".formatted(INDEX, INDEX));
        if (slice != null) {
            return new Slice(
                    number(slice.group(1), 0),
                    number(slice.group(2), Long.MAX_VALUE),
                    number(slice.group(3), 1),
                    false);
        }
        MatchResult index = take(INDEX + "(?=\\s*[,\\]])");
        if (index != null) {
            return Slice.index(Long.parseLong(index.group()));
        }
        MatchResult quoted = take(QUOTED);
        return new Name(
                quoted != null
                        ? unquote(quoted.group()).replaceAll("\\\\(.)", "$1")
                        : require(NAME, "a name, an index, * or a filter").group());
    }

    /** Moves past a match of the expression, if one starts here. */
    @Nullable
    MatchResult take(String regex) {
        Matcher matcher = matcher(regex);
        if (!matcher.lookingAt()) {
            return null;
        }
        position = matcher.end();
        return matcher;
    }

    MatchResult require(String regex, String description) {
        MatchResult match = take(regex);
        if (match == null) {
            throw expected(description);
        }
        return match;
    }

    boolean isAt(String regex) {
        return matcher(regex).lookingAt();
    }

    ToolException expected(String description) {
        String place = position == text.length()
                ? "its end"
                : "`" + text.substring(position, Math.min(text.length(), position + 20)) + "`";
        return ArtifactTools.invalid("'path' is not valid JSONPath: expected " + description + " at " + place
                + ". A path looks like " + ArtifactTools.EXAMPLE_PATH);
    }

    static String unquote(String quoted) {
        return quoted.substring(1, quoted.length() - 1);
    }

    private Matcher matcher(String regex) {
        return Pattern.compile(regex, Pattern.DOTALL).matcher(text).region(position, text.length());
    }

    private static long number(@Nullable String digits, long absent) {
        return digits == null ? absent : Long.parseLong(digits);
    }
}
