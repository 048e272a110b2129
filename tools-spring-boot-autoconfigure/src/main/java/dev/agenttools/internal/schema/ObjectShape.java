package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentErrors;
import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.Envelope;
import dev.agenttools.internal.repair.InvalidInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.io.SerializedString;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** An object: a method's parameters, a record, a bean or a map. */
public final class ObjectShape implements Shape {

    public static final ObjectShape OF_ANYTHING =
            new ObjectShape(List.of(), new AdditionalProperties(SimpleShape.TEXT, ValueSpec.ANY, true));

    private final List<Property> properties;

    private final SerializedString[] keys;
    private final @Nullable AdditionalProperties additional;
    private final Map<String, Integer> positions = new HashMap<>();
    private final SingletonSupplier<NameIndex<Integer>> spellings = SingletonSupplier.of(this::indexSpellings);

    /**
     * The entries that an object may have besides its declared properties.
     *
     * @param intended false if the schema only omits {@code additionalProperties}; a misspelt key is then repaired
     */
    public record AdditionalProperties(Shape keys, ValueSpec values, boolean intended) {

        /** Returns the key as it is bound, which differs for keys that stand for numbers, enums or dates. */
        public String repairKey(String key, ArgumentPath at) {
            String repaired = keys.repair(StringNode.valueOf(key), at).asString();
            return keys instanceof TextFormat format ? format.normalized(repaired) : repaired;
        }
    }

    ObjectShape(List<Property> properties, @Nullable AdditionalProperties additional) {
        this.properties = List.copyOf(properties);

        this.keys = new SerializedString[properties.size()];
        this.additional = additional;
        for (int i = 0; i < properties.size(); i++) {
            positions.put(properties.get(i).name(), i);
            keys[i] = new SerializedString(properties.get(i).name());
        }
    }

    /** Whether the value is a string that models send when they mean to send nothing. */
    static boolean isPlaceholder(JsonNode value) {
        if (!value.isString()) {
            return false;
        }
        String text = value.stringValue().strip();
        return text.isEmpty() || text.equalsIgnoreCase("null") || text.equalsIgnoreCase("none");
    }

    List<Property> properties() {
        return properties;
    }

    public List<String> names() {
        return properties.stream().map(Property::name).toList();
    }

    public @Nullable AdditionalProperties additional() {
        return additional;
    }

    /** The position of the property with exactly this key, or -1. */
    public int positionOf(String key) {
        Integer position = positions.get(key);
        return position != null ? position : -1;
    }

    /** As {@link #positionOf(String)}, but quicker if the guess is right. Models mostly keep the schema's order. */
    public int positionOf(String key, int guess) {
        return guess < keys.length && keys[guess].getValue().equals(key) ? guess : positionOf(key);
    }

    /** The key at a position, in the form that a parser can compare with its input; null past the last. */
    public @Nullable SerializedString keyAt(int position) {
        return position < keys.length ? keys[position] : null;
    }

    public int size() {
        return properties.size();
    }

    public Property property(int position) {
        return properties.get(position);
    }

    /** The positions of the properties that the key could be a spelling of. */
    public List<Integer> candidatesFor(String key) {
        return properties.isEmpty() ? List.of() : spellings.obtain().candidatesFor(key);
    }

    private NameIndex<Integer> indexSpellings() {
        NameIndex<Integer> index = new NameIndex<>();
        for (int i = 0; i < properties.size(); i++) {
            index.add(properties.get(i).name(), i);
            for (String alias : properties.get(i).aliases()) {
                index.add(alias, i);
            }
        }
        return index;
    }

    /** Whether an object at any depth has an undeclared key that is another spelling of a missing declared key. */
    public static boolean hasMisspeltKey(Shape declared, JsonNode value) {
        Shape shape = declared.resolved();
        if (shape instanceof UnionShape union) {
            List<Shape> forms = union.members().stream()
                    .filter(member -> member.resolved() != SimpleShape.NULL)
                    .toList();
            return forms.size() == 1 && hasMisspeltKey(forms.get(0), value);
        }
        if (shape instanceof ListShape list && value.isArray()) {
            for (JsonNode item : value) {
                if (item.isContainer()
                        && list.leading().isEmpty()
                        && hasMisspeltKey(list.items().shape(), item)) {
                    return true;
                }
            }
        } else if (shape instanceof ObjectShape object) {
            for (Map.Entry<String, JsonNode> entry : value.properties()) {
                if (object.isMisspelt(entry.getKey(), entry.getValue(), value)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean isMisspelt(String key, JsonNode value, JsonNode parent) {
        int position = positionOf(key);
        if (position >= 0) {
            return value.isContainer()
                    && hasMisspeltKey(property(position).spec().shape(), value);
        }
        List<Integer> candidates = additional == null || additional.intended() ? List.of() : candidatesFor(key);
        return candidates.size() == 1 && !parent.has(property(candidates.get(0)).name());
    }

    /** This shape with a first property that names its subtype. */
    ObjectShape withDiscriminator(String key, String id) {
        List<Property> all = new ArrayList<>(properties);
        all.removeIf(property -> property.name().equals(key));
        all.add(0, new Property(key, EnumShape.of(List.of(id)), true));
        return new ObjectShape(all, additional);
    }

    @Override
    public String expected() {
        return properties.isEmpty() ? "an object" : "an object with " + ArgumentErrors.listOf(names());
    }

    @Override
    public @Nullable Shape match(JsonToken token, JsonParser parser) {
        return token == JsonToken.START_OBJECT ? this : null;
    }

    @Override
    public JsonNode repair(JsonNode value, ArgumentPath at) {
        if (value.isObject()) {
            return new ObjectRepair(this, value, at).result();
        }
        if (!value.isString() || !Envelope.holds(value.stringValue(), '{')) {
            return at.refuse(value, this);
        }
        try {
            return repair(Envelope.whole(value.stringValue(), true, at), at);
        } catch (InvalidInputException ex) {
            return at.refuse(value, this, ex.reason());
        }
    }

    @Override
    public void describe(ObjectNode schema, SchemaWriter writer) {
        schema.put("type", "object");
        if (additional == null || !properties.isEmpty()) {
            ObjectNode described = schema.putObject("properties");
            for (Property property : properties) {
                described.set(property.name(), describe(property, writer));
                if (property.required()) {
                    schema.withArrayProperty("required").add(property.name());
                }
            }
        }
        if (additional == null) {
            schema.put("additionalProperties", false);
            return;
        }
        if (additional.keys() instanceof NumberShape) {
            schema.putObject("propertyNames").put("pattern", "^(0|-?[1-9]\\d*)$");
        } else if (additional.keys() != SimpleShape.TEXT) {
            additional.keys().describe(schema.putObject("propertyNames"), writer);
        }
        ObjectNode values =
                writer.schemaOf(additional.values(), additional.values().nullable());
        if (!values.isEmpty()) {
            schema.set("additionalProperties", values);
        }
    }

    private static ObjectNode describe(Property property, SchemaWriter writer) {
        // An optional property may be null as well, but leaving it out says the same in fewer bytes.
        ObjectNode schema = writer.schemaOf(
                property.spec(), property.required() && property.spec().nullable());
        Supplier<JsonNode> defaultNode = property.defaultNode();
        if (defaultNode != null && !defaultNode.get().isNull()) {
            schema.set("default", defaultNode.get());
        }
        return schema;
    }
}
