package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.Envelope;
import dev.agenttools.internal.repair.InvalidInputException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A list, set or array.
 *
 * @param leading the first items of a raw schema's tuple
 * @param linked whether the Java collection has an entry object for each item, as a set has
 */
public record ListShape(List<ValueSpec> leading, ValueSpec items, boolean linked) implements Shape {

    static final ListShape OF_ANYTHING = new ListShape(ValueSpec.ANY);

    private static final Pattern SEPARATOR = Pattern.compile("[,;\\n]|^[\"']\\[");
    private static final Pattern SEPARATOR_OF_DATES = Pattern.compile("[;\\n]");

    ListShape(ValueSpec items) {
        this(List.of(), items, false);
    }

    @Override
    public String expected() {
        return "a list";
    }

    @Override
    public @Nullable Shape match(JsonToken token, JsonParser parser) {
        return token == JsonToken.START_ARRAY ? this : null;
    }

    @Override
    public JsonNode repair(JsonNode value, ArgumentPath at) {
        if (value.isArray()) {
            return repairItems(value, at);
        }
        if (value.isNull() || ObjectShape.isPlaceholder(value) || at.isAtMaxDepth()) {
            return at.refuse(value, this);
        }
        if (value.isString() && Envelope.holds(value.stringValue(), '[')) {
            try {
                return repairItems(Envelope.whole(value.stringValue(), at), at);
            } catch (InvalidInputException ex) {
                return at.refuse(value, this, ex.reason());
            }
        }
        if (value.isString() && mayBeSeveral(value.stringValue())) {
            return at.refuse(value, this, "the string could be one item or several, so send a JSON list");
        }
        if (value.isObject() && value.isEmpty()) {
            return at.refuse(value, this);
        }
        return repairItems(JsonNodeFactory.instance.arrayNode().add(value), at);
    }

    private boolean mayBeSeveral(String text) {
        boolean isObject = !items.shape().includes(SimpleShape.TEXT) && Envelope.holds(text, '{');
        // A comma belongs to "January 5, 2030".
        boolean isDate = items.shape().resolved() instanceof TextFormat format && format.isTemporal();
        return !isObject
                && (isDate ? SEPARATOR_OF_DATES : SEPARATOR)
                        .matcher(text.strip())
                        .find();
    }

    private JsonNode repairItems(JsonNode list, ArgumentPath at) {
        ArrayNode repaired = JsonNodeFactory.instance.arrayNode(list.size());
        boolean changed = false;
        for (int i = 0; i < list.size(); i++) {
            ValueSpec spec = i < leading.size() ? leading.get(i) : items;
            JsonNode given = list.get(i);
            // [1, 2] for a list of lists could be [[1], [2]] or [[1, 2]].
            boolean flat = list.size() > 1
                    && spec.shape().resolved() instanceof ListShape
                    && !given.isArray()
                    && !given.isNull()
                    && !(given.isString() && Envelope.holds(given.stringValue(), '['));
            JsonNode item = flat ? at.child(i).refuse(given, spec.shape()) : spec.repair(given, at.child(i));
            changed |= Shape.wasRepaired(list.get(i), item);
            repaired.add(item);
        }
        return changed ? repaired : list;
    }

    @Override
    public void describe(ObjectNode schema, SchemaWriter writer) {
        schema.put("type", "array").set("items", writer.schemaOf(items, items.nullable()));
    }
}
