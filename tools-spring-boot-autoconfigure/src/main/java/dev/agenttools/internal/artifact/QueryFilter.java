package dev.agenttools.internal.artifact;

import com.google.re2j.Pattern;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.spi.json.JsonSmartJsonProvider;
import com.jayway.jsonpath.spi.mapper.JsonSmartMappingProvider;
import dev.agenttools.ToolException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import org.jspecify.annotations.Nullable;

/**
 * The filter of a JSONPath, whose expression Jayway JsonPath evaluates. Each path in it is replaced with a variable
 * first. So a path can lead into a value that is too large for memory, and a model's pattern runs on RE2/J and never
 * reaches the backtracking {@code java.util.regex} that Jayway would use.
 */
final class QueryFilter implements Selector {

    /** The defaults are not used, because an application can change them for the whole JVM. */
    private static final Configuration JAYWAY = Configuration.builder()
            .jsonProvider(new JsonSmartJsonProvider())
            .mappingProvider(new JsonSmartMappingProvider())
            .build();

    private static final String COMPARISON = "[=!]==?|[<>]=?";
    private static final String LITERAL =
            PathReader.QUOTED + "|-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?|(?:true|false|null)\\b";
    private static final String LIST = "\\[\\s*(?:(?:" + LITERAL + ")\\s*,?\\s*)*+]";
    private static final String WORD_OPERATOR = "(?i:n?in|contains|subsetof|anyof|noneof|size|empty)\\b";
    private static final Map<String, String> LOGIC = Map.of("and", "&&", "or", "||", "not", "!");

    private final List<Operand> operands;
    private final JsonPath expression;

    private QueryFilter(List<Operand> operands, JsonPath expression) {
        this.operands = operands;
        this.expression = expression;
    }

    /** Reads the expression after a question mark. Only known tokens are passed on. */
    static QueryFilter read(PathReader reader) {
        List<Operand> operands = new ArrayList<>();
        StringBuilder expression = new StringBuilder();
        String previous = "";
        for (reader.take("\\s*"); !reader.isAt("]"); reader.take("\\s*")) {
            String token;
            if (reader.isAt("[@$]|(?:match|search|length|count)\\(")) {
                Operand operand = operand(reader, previous);
                String variable = "@.v" + operands.size();
                token = operand.use() == Use.TEST ? "(" + variable + " == true)" : variable;
                operands.add(operand);
            } else {
                token = reader.require(
                                String.join(
                                        "|",
                                        LITERAL,
                                        LIST,
                                        COMPARISON,
                                        WORD_OPERATOR,
                                        "&&|\\|\\||[!()]|(?i:and|or|not)\\b"),
                                "a path from @, a text in quotes, a number, an operator such as == or &&, or ']'")
                        .group();
                token = LOGIC.getOrDefault(token.toLowerCase(Locale.ROOT), token);
            }
            expression.append(token).append(' ');
            previous = token;
        }
        try {
            return new QueryFilter(
                    operands, JsonPath.compile("$[?(" + expression.toString().strip() + ")]"));
        } catch (RuntimeException ex) {
            throw malformed();
        }
    }

    private static Operand operand(PathReader reader, String previous) {
        MatchResult call = reader.take("(\\w+)\\(\\s*");
        String function = call == null ? "" : call.group(1);
        boolean fromRoot = reader.require("[@$]", "a path from @").group().equals("$");
        List<Selector> steps = reader.steps();
        Pattern pattern = null;
        if (function.equals("match") || function.equals("search")) {
            reader.require("\\s*,\\s*", "','");
            String regex = quotedPattern(reader);
            pattern = SearchPattern.compile(function.equals("match") ? "^(?:" + regex + ")$" : regex);
        } else if (function.equals("length")) {
            steps.add(new Length());
        } else if (call == null && reader.take("\\s*=~\\s*") != null) {
            MatchResult regex = reader.take("/((?:[^/\\\\]++|\\\\.)*+)/([ims]*)");
            pattern = SearchPattern.compile(
                    regex == null
                            ? quotedPattern(reader)
                            : (regex.group(2).isEmpty() ? "" : "(?" + regex.group(2) + ")") + regex.group(1));
        }
        if (call != null) {
            reader.require("\\s*\\)", "')'");
        }
        if (function.equals("count")) {
            return new Operand(fromRoot, steps, Use.COUNT, null);
        }
        boolean compared = previous.matches(COMPARISON) || reader.isAt("\\s*(?:" + COMPARISON + ")");
        if (pattern != null || !(compared || previous.matches(WORD_OPERATOR) || reader.isAt("\\s*" + WORD_OPERATOR))) {
            return new Operand(fromRoot, steps, Use.TEST, pattern);
        }
        boolean singular = steps.stream().allMatch(Selector::isSingular);
        if (compared && !singular) {
            throw ArtifactTools.invalid("'path' compares a list of values with one value. To find items of which any"
                    + " part matches, nest the filter: $[?(@.lines[?(@.price > 10)])]");
        }
        boolean withLiteral = reader.isAt("\\s*(?:(?:" + COMPARISON + ")\\s*(?:" + LITERAL + ")|(?i:n?in)\\s*\\[)");
        return new Operand(fromRoot, steps, !singular ? Use.LIST : withLiteral ? Use.START : Use.VALUE, null);
    }

    private static String quotedPattern(PathReader reader) {
        return PathReader.unquote(reader.require(PathReader.QUOTED, "a pattern").group())
                .replace("\\\\", "\\");
    }

    List<Operand> operands() {
        return operands;
    }

    boolean test(Function<Operand, @Nullable Object> values) {
        Map<String, @Nullable Object> variables = new HashMap<>();
        for (Operand operand : operands) {
            variables.put("v" + variables.size(), values.apply(operand));
        }
        try {
            List<?> accepted = expression.read(variables, JAYWAY);
            return !accepted.isEmpty();
        } catch (RuntimeException ex) {
            throw malformed();
        }
    }

    private static ToolException malformed() {
        return ArtifactTools.invalid("'path' has a filter that is not a valid expression. Check its operators and"
                + " parentheses. A path looks like " + ArtifactTools.EXAMPLE_PATH);
    }

    /** What an expression needs to know of the values that a path selects. */
    enum Use {
        /** Whether there is one, or one that matches the pattern. */
        TEST,
        VALUE,
        /** Enough of one value to compare it with a literal. */
        START,
        LIST,
        COUNT
    }

    /** A path inside a filter. It starts at the value that is tested, or at the root. */
    record Operand(
            boolean fromRoot,
            List<Selector> steps,
            Use use,
            @Nullable Pattern pattern) {}
}
