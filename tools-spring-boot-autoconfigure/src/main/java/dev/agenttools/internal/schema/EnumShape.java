package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.Numbers;
import dev.agenttools.internal.support.Names;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** One of a fixed set of strings: an enum, or the tag of a subtype. */
final class EnumShape implements Shape {

    private static final int MAX_LISTED = 40;

    private final Map<String, Object> values;
    private final NameIndex<String> spellings = new NameIndex<>();

    /**
     * Creates a choice.
     *
     * @param values what each string is bound to
     * @param aliases further spellings of some of the strings
     */
    EnumShape(Map<String, Object> values, Map<String, List<String>> aliases) {
        this.values = values;
        for (String name : values.keySet()) {
            spellings.add(name, name);
            aliases.getOrDefault(name, List.of()).forEach(alias -> spellings.add(alias, name));
        }
    }

    static EnumShape of(Collection<String> names) {
        Map<String, Object> values = new LinkedHashMap<>();
        names.forEach(name -> values.put(name, name));
        return new EnumShape(values, Map.of());
    }

    Set<String> names() {
        return values.keySet();
    }

    @Nullable
    Object valueOf(String name) {
        return values.get(name);
    }

    /** The one name that the value spells, if any. */
    @Nullable
    String nameOf(JsonNode value) {
        if (value.isNumber()) {
            // Only a name that is these very digits: a number is never a position.
            String digits = Numbers.asWritten(value);
            return values.containsKey(digits) ? digits : null;
        }
        if (!value.isString()) {
            return null;
        }
        if (values.containsKey(value.stringValue())) {
            return value.stringValue();
        }
        List<String> candidates = spellings.candidatesFor(value.stringValue());
        return candidates.size() == 1 ? candidates.get(0) : null;
    }

    @Override
    public String expected() {
        String listed = names().stream().limit(MAX_LISTED).collect(Collectors.joining("\", \"", "\"", "\""));
        return (values.size() == 1 ? "" : "one of ")
                + listed
                + (values.size() > MAX_LISTED ? " or " + (values.size() - MAX_LISTED) + " more" : "");
    }

    @Override
    public @Nullable Shape match(JsonToken token, JsonParser parser) {
        return token == JsonToken.VALUE_STRING && values.containsKey(parser.getString()) ? this : null;
    }

    @Override
    public JsonNode repair(JsonNode value, ArgumentPath at) {
        String name = nameOf(value);
        if (name != null) {
            return value.isString() && name.equals(value.stringValue()) ? value : StringNode.valueOf(name);
        }
        if (!value.isString()) {
            return at.refuse(value, this);
        }
        at.refuse(() -> "expected " + expected()
                + (values.size() > MAX_LISTED
                        ? "; the nearest are " + String.join(", ", Names.nearest(value.stringValue(), names(), 5))
                        : ""));
        return value;
    }

    @Override
    public void describe(ObjectNode schema, SchemaWriter writer) {
        names().forEach(schema.put("type", "string").putArray("enum")::add);
    }
}
