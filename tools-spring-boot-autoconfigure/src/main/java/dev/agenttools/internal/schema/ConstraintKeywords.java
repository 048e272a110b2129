package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.Numbers;
import java.lang.annotation.Annotation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.springframework.core.annotation.AnnotationUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.StringNode;

/** Translates one value's Jakarta constraints into JSON Schema. It matches them by name, as their API is optional. */
final class ConstraintKeywords {

    private static final String JAKARTA = "jakarta.validation.constraints.";
    private static final String HIBERNATE = "org.hibernate.validator.constraints.";

    /** Flags and syntax that other dialects lack, for which a provider would reject the whole request. */
    private static final Pattern JAVA_ONLY =
            Pattern.compile("\\(\\?(?:[a-zA-Z-]+[:)]|>)|\\\\[pPAzZQhHRG]|(?<!\\\\)[*+?}]\\+|&&");

    private final List<Annotation> annotations = new ArrayList<>();
    private final Map<String, JsonNode> keywords = new LinkedHashMap<>();

    ConstraintKeywords(List<Annotation> declared) {
        for (Annotation annotation : declared) {
            String name = annotation.annotationType().getName();
            if (name.startsWith(JAKARTA) || name.startsWith(HIBERNATE)) {
                for (Annotation single : ConstraintScan.constraintsIn(annotation)) {
                    if (isInDefaultGroup(single) && !annotations.contains(single)) {
                        annotations.add(single);
                    }
                }
            }
        }
    }

    private static boolean isInDefaultGroup(Annotation constraint) {
        List<Class<?>> groups = List.of((Class<?>[]) attribute(constraint, "groups"));
        return groups.isEmpty()
                || groups.stream().anyMatch(group -> group.getName().equals("jakarta.validation.groups.Default"));
    }

    boolean forbidNull() {
        for (Annotation constraint : annotations) {
            if (List.of("NotNull", "NotEmpty", "NotBlank").contains(nameOf(constraint))) {
                return true;
            }
        }
        return false;
    }

    List<Pattern> patterns() {
        List<Pattern> patterns = new ArrayList<>();
        for (Annotation constraint : annotations) {
            if (nameOf(constraint).equals("Pattern")) {
                patterns.add(compile(constraint));
            }
        }
        return patterns;
    }

    private static Pattern compile(Annotation constraint) {
        StringBuilder flags = new StringBuilder();
        for (Object flag : (Object[]) attribute(constraint, "flags")) {
            flags.append(
                    switch (flag.toString()) {
                        case "CASE_INSENSITIVE" -> "(?i)";
                        case "COMMENTS" -> "(?x)";
                        case "DOTALL" -> "(?s)";
                        case "MULTILINE" -> "(?m)";
                        case "UNICODE_CASE" -> "(?u)";
                        default -> "(?d)";
                    });
        }
        try {
            return Pattern.compile(flags.append(attribute(constraint, "regexp")).toString());
        } catch (PatternSyntaxException ex) {
            throw new InvalidDeclarationException(
                    "Its @Pattern is not valid: " + ex.getDescription() + ".", "Correct the expression.");
        }
    }

    Map<String, JsonNode> keywordsFor(Shape shape) {
        for (Annotation constraint : annotations) {
            addNote(constraint);
            if (shape instanceof NumberShape) {
                addBounds(constraint);
            } else if (shape == SimpleShape.TEXT) {
                addSize(constraint, "Length");
                addText(constraint);
            } else if (shape instanceof ListShape) {
                addSize(constraint, "Items");
            } else if (shape instanceof ObjectShape) {
                addSize(constraint, "Properties");
            } else if (shape == SimpleShape.BOOLEAN && nameOf(constraint).startsWith("Assert")) {
                keywords.put("const", BooleanNode.valueOf(nameOf(constraint).equals("AssertTrue")));
            }
        }
        return keywords;
    }

    /** Describes in words a constraint that JSON Schema has no keyword for. */
    private void addNote(Annotation constraint) {
        String note = switch (nameOf(constraint)) {
            case "Digits" ->
                "At most %s digits before the point and %s after it."
                        .formatted(attribute(constraint, "integer"), attribute(constraint, "fraction"));
            case "Past" -> "In the past.";
            case "PastOrPresent" -> "Not in the future.";
            case "Future" -> "In the future.";
            case "FutureOrPresent" -> "Not in the past.";
            default -> "";
        };
        if (!note.isEmpty()) {
            keywords.put("description", StringNode.valueOf(note));
        }
    }

    private void addBounds(Annotation constraint) {
        switch (nameOf(constraint)) {
            case "Min" -> bound("minimum", attribute(constraint, "value"));
            case "Max" -> bound("maximum", attribute(constraint, "value"));
            case "DecimalMin" ->
                bound(isInclusive(constraint) ? "minimum" : "exclusiveMinimum", attribute(constraint, "value"));
            case "DecimalMax" ->
                bound(isInclusive(constraint) ? "maximum" : "exclusiveMaximum", attribute(constraint, "value"));
            case "Positive" -> bound("exclusiveMinimum", 0);
            case "PositiveOrZero" -> bound("minimum", 0);
            case "Negative" -> bound("exclusiveMaximum", 0);
            case "NegativeOrZero" -> bound("maximum", 0);
            case "Range" -> {
                bound("minimum", attribute(constraint, "min"));
                if (!attribute(constraint, "max").equals(Long.MAX_VALUE)) {
                    bound("maximum", attribute(constraint, "max"));
                }
            }
            default -> {}
        }
    }

    private void addSize(Annotation constraint, String unit) {
        switch (nameOf(constraint)) {
            case "NotEmpty", "NotBlank" -> bound("min" + unit, 1);
            case "Size", "Length" -> {
                if (!attribute(constraint, "min").equals(0)) {
                    bound("min" + unit, attribute(constraint, "min"));
                }
                if (!attribute(constraint, "max").equals(Integer.MAX_VALUE)) {
                    bound("max" + unit, attribute(constraint, "max"));
                }
            }
            default -> {}
        }
    }

    private void addText(Annotation constraint) {
        if (nameOf(constraint).equals("Email")) {
            keywords.put("format", StringNode.valueOf("email"));
        } else if (nameOf(constraint).equals("Pattern")) {
            // A schema's pattern may match any part of the string.
            String expression = compile(constraint).pattern();
            if (!JAVA_ONLY.matcher(expression).find()) {
                boolean anchored = expression.matches("\\^[^|]*[^|\\\\]\\$");
                keywords.putIfAbsent(
                        "pattern",
                        StringNode.valueOf(
                                anchored
                                        ? expression
                                        : expression.contains("|")
                                                ? "^(?:" + expression + ")$"
                                                : "^" + expression + "$"));
            }
        }
    }

    private void bound(String keyword, Object bound) {
        merge(keywords, keyword, number(bound));
    }

    /** Adds a keyword. Of two bounds the stricter one stays, and of two other values the later one. */
    static void merge(Map<String, JsonNode> keywords, String keyword, JsonNode value) {
        keywords.merge(keyword, value, (a, b) -> {
            boolean keepsFirst =
                    a.isNumber() && a.decimalValue().compareTo(b.decimalValue()) == (isLowerBound(keyword) ? 1 : -1);
            return keepsFirst ? a : b;
        });
    }

    private static boolean isLowerBound(String keyword) {
        return keyword.startsWith("min") || keyword.endsWith("Minimum");
    }

    static JsonNode number(Object bound) {
        if (!Numbers.isNumeral(bound.toString())) {
            throw new InvalidDeclarationException(
                    "The bound \"" + bound + "\" is not a number.", "Correct the constraint.");
        }
        BigDecimal value = new BigDecimal(bound.toString());
        return value.scale() == 0 ? Numbers.integer(value.toBigInteger()) : DecimalNode.valueOf(value);
    }

    /** Checks a default against the bounds of its own property, which would otherwise fail every call that uses it. */
    static void checkBounds(Map<String, JsonNode> keywords, JsonNode value, ArgumentPath at) {
        if (value.isNull() || !at.errors().isEmpty()) {
            return;
        }
        BigDecimal measure = value.isNumber()
                ? value.decimalValue()
                : BigDecimal.valueOf(value.isString() ? value.stringValue().length() : value.size());
        keywords.forEach((keyword, bound) -> {
            if (bound.isNumber() && !keyword.equals("multipleOf")) {
                int side = measure.compareTo(bound.decimalValue());

                if ((isLowerBound(keyword) ? side < 0 : side > 0) || (side == 0 && keyword.startsWith("exclusive"))) {
                    at.refuse("its " + keyword + " is " + bound);
                }
            }
        });
    }

    private static boolean isInclusive(Annotation constraint) {
        return attribute(constraint, "inclusive").equals(true);
    }

    private static String nameOf(Annotation constraint) {
        return constraint.annotationType().getSimpleName();
    }

    private static Object attribute(Annotation constraint, String name) {
        return Objects.requireNonNull(AnnotationUtils.getValue(constraint, name));
    }
}
