package dev.agenttools.internal.binding;

import dev.agenttools.internal.repair.MemoryBudget;
import dev.agenttools.internal.repair.Numerals;
import dev.agenttools.internal.repair.ObjectRepair;
import dev.agenttools.internal.repair.Place;
import dev.agenttools.internal.repair.Unreadable;
import dev.agenttools.internal.schema.ListShape;
import dev.agenttools.internal.schema.ObjectShape;
import dev.agenttools.internal.schema.Plain;
import dev.agenttools.internal.schema.Property;
import dev.agenttools.internal.schema.Shape;
import dev.agenttools.internal.schema.Slot;
import dev.agenttools.internal.schema.Union;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.io.SerializedString;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The state of a {@link CheckedParser} in one open object or list. It is reused for the next one at its depth. */
final class Level {

    private static final boolean[] NONE = {};

    private final @Nullable Level parent;
    private final int depth;
    private final MemoryBudget memory;
    private @Nullable Level child;

    private Slot next;
    private boolean inSet;
    private ObjectShape object = ObjectShape.OF_ANYTHING;
    private Union.@Nullable Tag awaitedTag;
    private boolean[] seen = NONE;
    private int seenCount;
    private @Nullable Set<String> otherKeys;

    Level(Slot root, MemoryBudget memory) {
        this(null, 0, root, memory);
    }

    private Level(@Nullable Level parent, int depth, Slot next, MemoryBudget memory) {
        this.memory = memory;
        this.parent = parent;
        this.depth = depth;
        this.next = next;
    }

    static Unreadable mismatch() {
        return new Unreadable("not well-formed");
    }

    int depth() {
        return depth;
    }

    Level parent() {
        return Objects.requireNonNull(parent);
    }

    /** The key that comes next if the schema's order is kept. It is null in a list, and before a value. */
    @Nullable
    SerializedString likelyKey(JsonParser parser) {
        boolean beforeKey = parser.streamReadContext().inObject() && !parser.hasToken(JsonToken.PROPERTY_NAME);
        return beforeKey ? object.keyAt(seenCount) : null;
    }

    void onKey(String key) {
        if (awaitedTag != null) {
            // With the tag further on, nobody can tell yet which keys are allowed.
            if (!awaitedTag.key().equals(key)) {
                throw mismatch();
            }
            return;
        }
        int position = object.positionOf(key, seenCount);
        if (position < 0) {
            onOtherKey(key);
            return;
        }
        if (seen[position]) {
            throw mismatch();
        }
        seen[position] = true;
        seenCount++;
        next = object.property(position).slot();
    }

    private void onOtherKey(String key) {
        ObjectShape.Others others = object.others();
        if (otherKeys == null) {
            otherKeys = new HashSet<>();
        }
        if (others == null || !otherKeys.add(key) || !object.meaningsOf(key).isEmpty()) {
            throw mismatch();
        }
        if (others.keys() != Plain.TEXT) {
            Place at = Place.root(BindingRules.STRICT);
            if (!key.equals(ObjectRepair.repairKey(others.keys(), key, at))
                    || !at.problems().isEmpty()) {
                throw mismatch();
            }
        }
        memory.addEntry(key);
        next = others.values();
    }

    /** Checks a scalar or the start of a container, and returns the level that goes on. */
    Level onValue(JsonToken token, JsonParser parser) {
        if (awaitedTag != null) {
            onTag(awaitedTag, token == JsonToken.VALUE_STRING ? parser.getString() : null);
            return this;
        }
        if (inSet) {
            memory.addSetEntry();
        }
        Slot slot = next;
        if (token == JsonToken.VALUE_NULL && slot.nullable()) {
            memory.addToken(token, parser, Plain.NULL);
            return this;
        }
        if (token == JsonToken.VALUE_STRING
                && !slot.patterns().isEmpty()
                && !slot.isQuickToValidate(parser.getString())) {
            throw mismatch();
        }
        // The application's mapper may allow numbers that take minutes to parse.
        boolean tooLong = token.isNumeric() && parser.getStringLength() > Numerals.MAX_LENGTH;
        Shape shape = tooLong ? null : slot.shape().taking(token, parser);
        if (shape == null) {
            throw mismatch();
        }
        memory.addToken(token, parser, shape);
        return token.isStructStart() ? open(shape) : this;
    }

    private void onTag(Union.Tag tag, @Nullable String id) {
        ObjectShape member = tag.members().get(id);
        if (member == null) {
            throw mismatch();
        }
        start(member);
        onKey(tag.key());
    }

    private Level open(Shape shape) {
        if (child == null) {
            child = new Level(this, depth + 1, Slot.ANY, memory);
        }
        child.inSet = shape instanceof ListShape list && list.linked();
        if (shape instanceof ObjectShape opened) {
            child.start(opened);
        } else if (shape instanceof ListShape list) {
            child.next = list.items();
        } else {
            child.awaitedTag = ((Union) shape).tag();
        }
        return child;
    }

    private void start(ObjectShape shape) {
        int size = shape.size();
        memory.addProperties(size);
        if (seen.length < size) {
            seen = new boolean[size];
        } else {
            Arrays.fill(seen, false);
        }
        object = shape;
        awaitedTag = null;
        seenCount = 0;
        otherKeys = null;
    }

    /** Checks that no required key is missing, and returns the defaults of the absent ones, if there are any. */
    @Nullable
    ObjectNode onEnd() {
        if (awaitedTag != null) {
            throw mismatch();
        }

        ObjectNode defaults = null;
        for (int i = 0; seenCount < object.size() && i < object.size(); i++) {
            Property property = object.property(i);
            Supplier<JsonNode> fallback = property.fallback();
            if (!seen[i] && property.required()) {
                throw mismatch();
            }
            if (!seen[i] && fallback != null) {
                defaults = defaults != null ? defaults : JsonNodeFactory.instance.objectNode();
                defaults.set(property.name(), fallback.get());
                memory.addTree(fallback.get());
            }
        }
        return defaults;
    }
}
