package dev.agenttools.internal.mcp;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.jsonFormatVisitors.JsonArrayFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonBooleanFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatTypes;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitable;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsonFormatVisitors.JsonIntegerFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonMapFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonNumberFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonObjectFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonStringFormatVisitor;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.ser.BeanPropertyWriter;

/**
 * Describes what Jackson writes for a type, as JSON Schema. The schemas of arguments are of no use here: they say what
 * can be read, and results have other properties, names and nulls. No property is required.
 */
final class SerializedShape extends JsonFormatVisitorWrapper.Base {

    /** A graph of entities has exponentially many paths, so a type's later uses are only "an object". */
    private static final int MOST_USES = 4;

    private final ObjectNode schema;
    private final Predicate<BeanProperty> replaced;
    private final Map<JavaType, Integer> uses;
    private final Set<JavaType> enclosing;

    private SerializedShape(
            ObjectNode schema, Predicate<BeanProperty> replaced, Map<JavaType, Integer> uses, Set<JavaType> enclosing) {
        this.replaced = replaced;
        this.schema = schema;
        this.uses = uses;
        this.enclosing = enclosing;
    }

    /** Describes a type. A property whose value may be replaced by a text gets no type, unless it is text itself. */
    static ObjectNode of(JavaType type, ObjectWriter writer, Predicate<BeanProperty> replaced) {
        ObjectNode schema = McpJson.MAPPER.createObjectNode();
        writer.acceptJsonFormatVisitor(type, new SerializedShape(schema, replaced, new HashMap<>(), new HashSet<>()));
        return schema;
    }

    @Override
    public @Nullable JsonObjectFormatVisitor expectObjectFormat(JavaType type) {
        setType("object", type);
        if (uses.merge(type, 1, Integer::sum) > MOST_USES || !enclosing.add(type)) {
            return null;
        }
        return new JsonObjectFormatVisitor.Base(getContext()) {
            @Override
            public void property(BeanProperty property) {
                ObjectNode member = schema.withObjectProperty("properties").putObject(property.getName());
                JsonFormatVisitable serializer = property instanceof BeanPropertyWriter writer && writer.hasSerializer()
                        ? writer.getSerializer()
                        : getContext().findPrimaryPropertySerializer(property.getType(), property);
                if (property.getType().hasRawClass(String.class) || !replaced.test(property)) {
                    describe(member, serializer, property.getType());
                }
                if (property.getMetadata().getDescription() != null) {
                    member.put("description", property.getMetadata().getDescription());
                }
            }

            @Override
            public void optionalProperty(BeanProperty property) {
                property(property);
            }
        };
    }

    @Override
    public @Nullable JsonArrayFormatVisitor expectArrayFormat(JavaType type) {
        setType("array", type);
        if (!enclosing.add(type)) {
            return null;
        }
        return new JsonArrayFormatVisitor.Base(getContext()) {
            @Override
            public void itemsFormat(JsonFormatVisitable serializer, JavaType item) {
                describe(schema.putObject("items"), serializer, item);
            }

            @Override
            public void itemsFormat(JsonFormatTypes format) {
                ObjectNode items = schema.putObject("items");
                if (format != JsonFormatTypes.ANY) {
                    items.putArray("type").add(format.value()).add("null");
                }
            }
        };
    }

    @Override
    public @Nullable JsonMapFormatVisitor expectMapFormat(JavaType type) {
        setType("object", type);
        if (!enclosing.add(type)) {
            return null;
        }
        return new JsonMapFormatVisitor.Base(getContext()) {
            @Override
            public void valueFormat(JsonFormatVisitable serializer, JavaType value) {
                describe(schema.putObject("additionalProperties"), serializer, value);
            }
        };
    }

    @Override
    public @Nullable JsonStringFormatVisitor expectStringFormat(JavaType type) {
        setType("string", type);
        return null;
    }

    @Override
    public @Nullable JsonNumberFormatVisitor expectNumberFormat(JavaType type) {
        setType("number", type);
        return null;
    }

    @Override
    public @Nullable JsonIntegerFormatVisitor expectIntegerFormat(JavaType type) {
        setType("integer", type);
        return null;
    }

    @Override
    public @Nullable JsonBooleanFormatVisitor expectBooleanFormat(JavaType type) {
        setType("boolean", type);
        return null;
    }

    private void setType(String name, JavaType type) {
        if (type.isPrimitive()) {
            schema.put("type", name);
        } else {
            schema.putArray("type").add(name).add("null");
        }
    }

    private void describe(ObjectNode part, JsonFormatVisitable serializer, JavaType type) {
        SerializedShape visitor = new SerializedShape(part, replaced, uses, new HashSet<>(enclosing));
        visitor.setContext(getContext());
        serializer.acceptJsonFormatVisitor(visitor, type);
    }
}
