package dev.agenttools.arguments;

import java.util.List;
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
 */
record ListShape(List<Slot> leading, Slot items) implements Shape {

    static final ListShape OF_ANYTHING = new ListShape(Slot.ANY);

    ListShape(Slot items) {
        this(List.of(), items);
    }

    @Override
    public String expected() {
        return "a list";
    }

    @Override
    public @Nullable Shape taking(JsonToken token, JsonParser parser) {
        return token == JsonToken.START_ARRAY ? this : null;
    }

    @Override
    public JsonNode repair(JsonNode value, Place at) {
        if (value.isArray()) {
            return repairItems(value, at);
        }
        if (value.isNull() || ObjectShape.isPlaceholder(value) || at.isAtMaxDepth()) {
            return at.refuse(value, this);
        }
        if (value.isString() && Envelope.holds(value.stringValue(), '[')) {
            try {
                return repairItems(Envelope.whole(value.stringValue(), at), at);
            } catch (Unreadable ex) {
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
        boolean isObject = !items.shape().includes(Plain.TEXT) && Envelope.holds(text, '{');
        return !isObject && text.indexOf(',') >= 0 && !(items.shape().resolved() instanceof TextFormat);
    }

    private JsonNode repairItems(JsonNode list, Place at) {
        ArrayNode repaired = JsonNodeFactory.instance.arrayNode(list.size());
        boolean changed = false;
        for (int i = 0; i < list.size(); i++) {
            JsonNode item = (i < leading.size() ? leading.get(i) : items).repair(list.get(i), at.child(i));
            changed |= Shape.isMended(list.get(i), item);
            repaired.add(item);
        }
        return changed ? repaired : list;
    }

    @Override
    public void describe(ObjectNode schema, SchemaWriter writer) {
        schema.put("type", "array").set("items", writer.schemaOf(items, items.nullable()));
    }
}
