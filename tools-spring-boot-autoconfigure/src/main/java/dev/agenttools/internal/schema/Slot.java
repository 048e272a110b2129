package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.Place;
import dev.agenttools.internal.repair.Respelling;
import dev.agenttools.internal.validation.Patterns;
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
 * @param patterns the expressions that the validator will run on a string here, outside any timeout
 * @param dateFormat a spelling that is declared besides the ISO one
 */
public record Slot(
        Shape shape,
        boolean nullable,
        Map<String, JsonNode> keywords,
        List<Pattern> patterns,
        @Nullable DateTimeFormatter dateFormat) {

    public static final Slot ANY = new Slot(Plain.ANY);

    public Slot(Shape shape) {
        this(shape, false, Map.of(), List.of(), null);
    }

    Slot with(Shape newShape, boolean newNullable) {
        return new Slot(newShape, newNullable, keywords, patterns, dateFormat);
    }

    Slot described(String description) {
        Map<String, JsonNode> more = new LinkedHashMap<>();
        more.put("description", StringNode.valueOf(description));
        keywords.forEach((keyword, value) -> more.merge(
                keyword,
                value,
                (own, note) -> StringNode.valueOf(
                        description + (description.endsWith(".") ? " " : ". ") + note.stringValue())));
        return description.isEmpty() ? this : new Slot(shape, nullable, more, patterns, dateFormat);
    }

    public JsonNode repair(JsonNode value, Place at) {
        if (nullable && value.isNull()) {
            return value;
        }
        JsonNode repaired = shape.repair(inIsoSpelling(value), at);
        if (Shape.isMended(value, repaired)) {
            at.memory().addNode(repaired);
        }
        at.memory().addBound(repaired, shape.resolved());
        if (repaired.isString() && !isQuickToValidate(repaired.stringValue())) {
            at.refuse("could not be matched against its pattern in reasonable time; send a shorter value that fits it");
        }
        return repaired;
    }

    private JsonNode inIsoSpelling(JsonNode value) {
        if (dateFormat != null
                && value.isString()
                && shape instanceof TextFormat format
                && format.parse(value.stringValue()) == null) {
            return StringNode.valueOf(Respelling.inIso(value.stringValue(), dateFormat));
        }
        return value;
    }

    public boolean isQuickToValidate(String text) {
        for (Pattern pattern : patterns) {
            if (!Patterns.endsQuickly(pattern, text)) {
                return false;
            }
        }
        return true;
    }
}
