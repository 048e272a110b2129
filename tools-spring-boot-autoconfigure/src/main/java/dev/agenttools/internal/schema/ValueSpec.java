package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.TextNormalizer;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * One use of a shape: as a property, a list's items or a map's values.
 *
 * @param keywords what this use adds to the schema, such as its description and bounds
 * @param patterns the expressions that the validator will run on a string here, which nothing can interrupt
 * @param dateFormat a spelling that is declared besides the ISO one
 */
public record ValueSpec(
        Shape shape,
        boolean nullable,
        Map<String, JsonNode> keywords,
        List<Pattern> patterns,
        @Nullable DateTimeFormatter dateFormat) {

    public static final ValueSpec ANY = new ValueSpec(SimpleShape.ANY);

    public ValueSpec(Shape shape) {
        this(shape, false, Map.of(), List.of(), null);
    }

    ValueSpec with(Shape newShape, boolean newNullable) {
        return new ValueSpec(newShape, newNullable, keywords, patterns, dateFormat);
    }

    ValueSpec described(String description) {
        Map<String, JsonNode> more = new LinkedHashMap<>();
        more.put("description", StringNode.valueOf(description));
        keywords.forEach((keyword, value) -> more.merge(
                keyword,
                value,
                (own, note) -> StringNode.valueOf(
                        description + (description.endsWith(".") ? " " : ". ") + note.stringValue())));
        return description.isEmpty() ? this : new ValueSpec(shape, nullable, more, patterns, dateFormat);
    }

    public JsonNode repair(JsonNode value, ArgumentPath at) {
        if (nullable && value.isNull()) {
            return value;
        }
        JsonNode repaired = shape.repair(inIsoSpelling(value), at);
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

    public boolean matchesInBoundedTime(String text) {
        for (Pattern pattern : patterns) {
            if (!Patterns.finishesInBoundedTime(pattern, text)) {
                return false;
            }
        }
        return true;
    }
}
