package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.Envelope;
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
public final class UnionShape implements Shape {

    private final List<Shape> members;
    private final List<ObjectShape> objects = new ArrayList<>();
    private final @Nullable Discriminator discriminator;

    /** The property whose constant value tells the objects apart. */
    public record Discriminator(String key, EnumShape ids, Map<String, ObjectShape> members) {}

    private UnionShape(List<Shape> members) {
        this.members = members;
        for (Shape member : members) {
            if (member instanceof ObjectShape object) {
                objects.add(object);
            }
        }
        this.discriminator = objects.size() > 1 ? findDiscriminator(objects) : null;
    }

    static Shape of(List<? extends Shape> shapes) {
        List<Shape> members = new ArrayList<>();
        for (Shape shape : shapes) {
            members.addAll(shape instanceof UnionShape union ? union.members : List.of(shape));
        }
        List<Shape> distinct = members.stream().distinct().toList();
        return distinct.size() == 1 ? distinct.get(0) : new UnionShape(distinct);
    }

    private static @Nullable Discriminator findDiscriminator(List<ObjectShape> objects) {
        for (Property candidate : objects.get(0).properties()) {
            Map<String, ObjectShape> byId = new LinkedHashMap<>();
            for (ObjectShape object : objects) {
                int position = object.positionOf(candidate.name());
                Property property = position < 0 ? null : object.property(position);
                if (property != null
                        && property.required()
                        && property.spec().shape() instanceof EnumShape choice
                        && choice.names().size() == 1) {
                    byId.put(choice.names().iterator().next(), object);
                }
            }
            if (byId.size() == objects.size()) {
                return new Discriminator(candidate.name(), EnumShape.of(byId.keySet()), byId);
            }
        }
        return null;
    }

    public List<Shape> members() {
        return members;
    }

    public @Nullable Discriminator discriminator() {
        return discriminator;
    }

    @Override
    public String expected() {
        if (discriminator != null && objects.size() == members.size()) {
            return "an object whose " + discriminator.key() + " is "
                    + discriminator.ids().expected();
        }
        return members.stream().map(Shape::expected).distinct().collect(Collectors.joining(", or "));
    }

    @Override
    public @Nullable Shape match(JsonToken token, JsonParser parser) {
        if (token == JsonToken.START_OBJECT && objects.size() > 1) {
            return discriminator != null ? this : null;
        }
        for (Shape member : members) {
            Shape taken = member.match(token, parser);
            if (taken != null) {
                return taken;
            }
        }
        return null;
    }

    @Override
    public JsonNode repair(JsonNode value, ArgumentPath at) {
        if (discriminator != null && value.isObject()) {
            return repairDiscriminated(discriminator, value, at);
        }
        List<Shape> forms = members.stream()
                .filter(member -> member.resolved() != SimpleShape.NULL)
                .toList();
        if (forms.size() == 1 && !value.isNull() && !ObjectShape.isPlaceholder(value)) {
            return forms.get(0).repair(value, at);
        }
        List<Shape> sameType =
                members.stream().filter(member -> hasTypeOf(member, value)).toList();
        if (sameType.size() == 1 && value.isContainer()) {
            return sameType.get(0).repair(value, at);
        }
        Set<JsonNode> readings = readings(sameType, value, at);
        if (readings.isEmpty() && !value.isContainer()) {
            // Wrapping in a list is the last resort, or "4" for an integer or a list would have two readings.
            readings = readings(
                    members.stream().filter(m -> !(m instanceof ListShape)).toList(), value, at);
        }
        // A misspelt constant must not pass as a list of one.
        if (readings.isEmpty()
                && (sameType.isEmpty() || !value.isString() || Envelope.holds(value.stringValue(), '['))) {
            readings =
                    readings(members.stream().filter(m -> !sameType.contains(m)).toList(), value, at);
        }
        if (readings.size() == 1) {
            return readings.iterator().next();
        }
        if (readings.isEmpty() && sameType.size() == 1) {
            return sameType.get(0).repair(value, at);
        }
        if (readings.isEmpty() && !sameType.isEmpty() && value.isContainer()) {
            if (at.errors().isFull()) {
                return at.refuse(value, this);
            }
            at.refuse("fits none of the " + sameType.size()
                    + " forms in the schema; what follows is for the nearest one");
            return Collections.min(sameType, Comparator.comparingInt(member -> at.countErrors(member, value)))
                    .repair(value, at);
        }
        return at.refuse(
                value, this, readings.isEmpty() ? "it fits none of these" : "it could be read as several of these");
    }

    /** Returns the value itself if a candidate accepts it unchanged, and otherwise each distinct repair. */
    private static Set<JsonNode> readings(List<Shape> candidates, JsonNode value, ArgumentPath at) {
        Set<JsonNode> readings = new HashSet<>();
        for (Shape candidate : candidates) {
            JsonNode reading = at.attempt(candidate, value);
            if (reading != null) {
                if (!Shape.wasRepaired(value, reading)) {
                    return Set.of(value);
                }
                readings.add(reading);
            }
        }
        return readings;
    }

    /** Whether the member is of the value's JSON type. */
    private static boolean hasTypeOf(Shape member, JsonNode value) {
        Shape shape = member.resolved();
        if (shape == SimpleShape.ANY || shape == SimpleShape.NOT_NULL || shape instanceof UnionShape) {
            return true;
        }
        return switch (value.getNodeType()) {
            case OBJECT -> shape instanceof ObjectShape;
            case ARRAY -> shape instanceof ListShape;
            case NUMBER -> shape instanceof NumberShape;
            case STRING -> shape == SimpleShape.TEXT || shape instanceof EnumShape || shape instanceof TextFormat;
            case BOOLEAN -> shape == SimpleShape.BOOLEAN;
            default -> shape == SimpleShape.NULL;
        };
    }

    private JsonNode repairDiscriminated(Discriminator discriminator, JsonNode value, ArgumentPath at) {
        JsonNode id = value.get(discriminator.key());
        ObjectShape first = objects.get(0);
        for (Map.Entry<String, JsonNode> entry : value.properties()) {
            if (id == null && first.candidatesFor(entry.getKey()).contains(first.positionOf(discriminator.key()))) {
                id = entry.getValue();
            }
        }
        ObjectShape member = id == null
                ? null
                : discriminator.members().get(discriminator.ids().nameOf(id));
        if (member == null) {
            String problem = id == null ? "is required; expected " : "expected ";
            at.child(discriminator.key())
                    .refuse(() -> problem + discriminator.ids().expected());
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
    public boolean includes(SimpleShape kind) {
        return members.stream().anyMatch(member -> member.includes(kind));
    }
}
