package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.Envelope;
import dev.agenttools.internal.repair.Place;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One of several shapes: the subtypes of a hierarchy, a choice of scalars, or a raw schema's {@code anyOf}. */
public final class Union implements Shape {

    private final List<Shape> members;
    private final List<ObjectShape> objects = new ArrayList<>();
    private final @Nullable Tag tag;

    /** The property whose constant value tells the objects apart. */
    public record Tag(String key, Choice ids, Map<String, ObjectShape> members) {}

    private Union(List<Shape> members) {
        this.members = members;
        for (Shape member : members) {
            if (member instanceof ObjectShape object) {
                objects.add(object);
            }
        }
        this.tag = objects.size() > 1 ? findTag(objects) : null;
    }

    static Shape of(List<? extends Shape> shapes) {
        List<Shape> members = new ArrayList<>();
        for (Shape shape : shapes) {
            members.addAll(shape instanceof Union union ? union.members : List.of(shape));
        }
        List<Shape> distinct = members.stream().distinct().toList();
        return distinct.size() == 1 ? distinct.get(0) : new Union(distinct);
    }

    private static @Nullable Tag findTag(List<ObjectShape> objects) {
        for (Property candidate : objects.get(0).properties()) {
            Map<String, ObjectShape> byId = new LinkedHashMap<>();
            for (ObjectShape object : objects) {
                int position = object.positionOf(candidate.name());
                Property property = position < 0 ? null : object.property(position);
                if (property != null
                        && property.required()
                        && property.slot().shape() instanceof Choice choice
                        && choice.names().size() == 1) {
                    byId.put(choice.names().iterator().next(), object);
                }
            }
            if (byId.size() == objects.size()) {
                return new Tag(candidate.name(), Choice.of(byId.keySet()), byId);
            }
        }
        return null;
    }

    public List<Shape> members() {
        return members;
    }

    public @Nullable Tag tag() {
        return tag;
    }

    @Override
    public String expected() {
        if (tag != null && objects.size() == members.size()) {
            return "an object whose " + tag.key() + " is " + tag.ids().expected();
        }
        return members.stream().map(Shape::expected).distinct().collect(Collectors.joining(", or "));
    }

    @Override
    public @Nullable Shape taking(JsonToken token, JsonParser parser) {
        if (token == JsonToken.START_OBJECT && objects.size() > 1) {
            return tag != null ? this : null;
        }
        for (Shape member : members) {
            Shape taken = member.taking(token, parser);
            if (taken != null) {
                return taken;
            }
        }
        return null;
    }

    @Override
    public JsonNode repair(JsonNode value, Place at) {
        if (tag != null && value.isObject()) {
            return repairTagged(tag, value, at);
        }
        List<Shape> forms = members.stream()
                .filter(member -> member.resolved() != Plain.NULL)
                .toList();
        if (forms.size() == 1 && !value.isNull() && !ObjectShape.isPlaceholder(value)) {
            return forms.get(0).repair(value, at);
        }
        List<Shape> alike =
                members.stream().filter(member -> isAlike(member, value)).toList();
        if (alike.size() == 1 && value.isContainer()) {
            return alike.get(0).repair(value, at);
        }
        Set<JsonNode> readings = readings(alike, value, at);
        if (readings.isEmpty() && !value.isContainer()) {
            // Wrapping in a list is the last resort, or "4" for an integer or a list would have two readings.
            readings = readings(
                    members.stream().filter(m -> !(m instanceof ListShape)).toList(), value, at);
        }
        // A misspelt constant must not pass as a list of one.
        if (readings.isEmpty() && (alike.isEmpty() || !value.isString() || Envelope.holds(value.stringValue(), '['))) {
            readings = readings(members.stream().filter(m -> !alike.contains(m)).toList(), value, at);
        }
        if (readings.size() == 1) {
            return readings.iterator().next();
        }
        if (readings.isEmpty() && alike.size() == 1) {
            return alike.get(0).repair(value, at);
        }
        if (readings.isEmpty() && !alike.isEmpty() && value.isContainer()) {
            if (at.problems().isFull()) {
                return at.refuse(value, this);
            }
            at.refuse("fits none of the " + alike.size() + " forms in the schema; what follows is for the nearest one");
            return Collections.min(alike, Comparator.comparingInt(member -> at.countProblems(member, value)))
                    .repair(value, at);
        }
        return at.refuse(
                value, this, readings.isEmpty() ? "it fits none of these" : "it could be read as several of these");
    }

    /** The value alone if some candidate takes it unchanged, or else its different repairs. */
    private static Set<JsonNode> readings(List<Shape> candidates, JsonNode value, Place at) {
        Set<JsonNode> readings = new HashSet<>();
        for (Shape candidate : candidates) {
            JsonNode reading = at.attempt(candidate, value);
            if (reading != null) {
                if (!Shape.isMended(value, reading)) {
                    return Set.of(value);
                }
                readings.add(reading);
            }
        }
        return readings;
    }

    /** Whether the member is of the value's JSON type. */
    private static boolean isAlike(Shape member, JsonNode value) {
        Shape shape = member.resolved();
        if (shape == Plain.ANY || shape == Plain.NOT_NULL || shape instanceof Union) {
            return true;
        }
        return switch (value.getNodeType()) {
            case OBJECT -> shape instanceof ObjectShape;
            case ARRAY -> shape instanceof ListShape;
            case NUMBER -> shape instanceof Numeric;
            case STRING -> shape == Plain.TEXT || shape instanceof Choice || shape instanceof TextFormat;
            case BOOLEAN -> shape == Plain.BOOLEAN;
            default -> shape == Plain.NULL;
        };
    }

    private JsonNode repairTagged(Tag tag, JsonNode value, Place at) {
        JsonNode id = value.get(tag.key());
        ObjectShape first = objects.get(0);
        for (Map.Entry<String, JsonNode> entry : value.properties()) {
            if (id == null && first.meaningsOf(entry.getKey()).contains(first.positionOf(tag.key()))) {
                id = entry.getValue();
            }
        }
        ObjectShape member = id == null ? null : tag.members().get(tag.ids().nameOf(id));
        if (member == null) {
            String problem = id == null ? "is required; expected " : "expected ";
            at.child(tag.key()).refuse(() -> problem + tag.ids().expected());
            return value;
        }
        return member.repair(value, at);
    }

    @Override
    public void describe(ObjectNode schema, SchemaWriter writer) {
        ArrayNode forms = schema.putArray("anyOf");
        members.forEach(member -> member.describe(forms.addObject(), writer));
    }

    @Override
    public boolean includes(Plain kind) {
        return members.stream().anyMatch(member -> member.includes(kind));
    }
}
