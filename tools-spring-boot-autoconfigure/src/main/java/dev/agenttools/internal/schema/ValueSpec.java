package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.Numbers;
import dev.agenttools.internal.repair.TextNormalizer;
import dev.agenttools.internal.validation.SchemaCheck;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * One use of a shape: as a property, a list's items or a map's values.
 *
 * @param keywords what this use adds to the schema, such as its description and bounds
 * @param patterns the expressions that the validator will run on a string here, which nothing can interrupt
 * @param dateFormat a spelling that is declared besides the ISO one
 * @param checks  the keywords that binding enforces, because no Jakarta constraint stands behind them
 */
public record ValueSpec(
        Shape shape,
        boolean nullable,
        Map<String, JsonNode> keywords,
        List<Pattern> patterns,
        @Nullable DateTimeFormatter dateFormat,
        List<SchemaCheck> checks) {

    public static final ValueSpec ANY = new ValueSpec(SimpleShape.ANY);

    public ValueSpec(Shape shape) {
        this(shape, false, Map.of(), List.of(), null, List.of());
    }

    ValueSpec with(Shape newShape, boolean newNullable) {
        return new ValueSpec(newShape, newNullable, keywords, patterns, dateFormat, checks);
    }

    /** Returns this spec with further keywords, which are both published and enforced. */
    ValueSpec enforcing(ObjectNode enforced) {
        if (enforced.isEmpty()) {
            return this;
        }
        Map<String, JsonNode> all = new LinkedHashMap<>(keywords);
        enforced.forEachEntry((keyword, value) -> ConstraintKeywords.merge(all, keyword, value));
        List<SchemaCheck> more = new ArrayList<>(checks);
        more.add(SchemaCheck.of(enforced));
        return new ValueSpec(shape, nullable, all, patterns, dateFormat, more);
    }

    ValueSpec described(String description) {
        Map<String, JsonNode> more = new LinkedHashMap<>();
        more.put("description", StringNode.valueOf(description));
        keywords.forEach((keyword, value) -> more.merge(
                keyword,
                value,
                (own, note) -> StringNode.valueOf(
                        description + (description.endsWith(".") ? " " : ". ") + note.stringValue())));
        return description.isEmpty() ? this : new ValueSpec(shape, nullable, more, patterns, dateFormat, checks);
    }

    public JsonNode repair(JsonNode value, ArgumentPath at) {
        if (nullable && value.isNull()) {
            return value;
        }
        int knownErrors = at.errors().count();
        JsonNode repaired = shape.repair(inIsoSpelling(value), at);
        if (at.errors().count() == knownErrors) {
            checks.forEach(check -> check.addEachError(repaired, at));
        }
        if (Shape.wasRepaired(value, repaired)) {
            at.memory().addNode(repaired);
        }
        at.memory().addBound(repaired, shape.resolved());
        if (repaired.isString() && !matchesInBoundedTime(repaired.stringValue())) {
            at.refuse("could not be matched against its pattern in reasonable time; send a shorter value that fits it");
        }
        return repaired;
    }

    private JsonNode inIsoSpelling(JsonNode value) {
        if (dateFormat != null
                && value.isString()
                && shape instanceof TextFormat format
                && format.parse(value.stringValue()) == null) {
            return StringNode.valueOf(TextNormalizer.inIso(value.stringValue(), dateFormat));
        }
        return value;
    }

    /** Whether the streaming pass may go on from a token that fits the shape. A list with a check goes to repair. */
    public boolean allows(JsonToken token, JsonParser parser) {
        if (token == JsonToken.VALUE_STRING && !patterns.isEmpty() && !matchesInBoundedTime(parser.getString())) {
            return false;
        }
        if (checks.isEmpty()) {
            return true;
        }
        String text = parser.getString();
        JsonNode scalar = token.isNumeric() ? Numbers.parse(text) : StringNode.valueOf(text);
        return token.isScalarValue()
                && scalar != null
                && checks.stream().allMatch(check -> check.isValid(scalar, text.length()));
    }

    private boolean matchesInBoundedTime(String text) {
        for (Pattern pattern : patterns) {
            if (!Patterns.finishesInBoundedTime(pattern, text)) {
                return false;
            }
        }
        return true;
    }
}
