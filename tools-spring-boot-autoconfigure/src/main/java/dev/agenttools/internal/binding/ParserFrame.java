package dev.agenttools.internal.binding;

import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.InvalidInputException;
import dev.agenttools.internal.repair.MemoryBudget;
import dev.agenttools.internal.repair.Numbers;
import dev.agenttools.internal.schema.ListShape;
import dev.agenttools.internal.schema.ObjectShape;
import dev.agenttools.internal.schema.Property;
import dev.agenttools.internal.schema.Shape;
import dev.agenttools.internal.schema.SimpleShape;
import dev.agenttools.internal.schema.UnionShape;
import dev.agenttools.internal.schema.ValueSpec;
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
final class ParserFrame {

    private static final boolean[] NONE = {};

    private final @Nullable ParserFrame parent;
    private final int depth;
    private final MemoryBudget memory;
    private @Nullable ParserFrame child;

    private ValueSpec next;
    private boolean inSet;
    private ObjectShape object = ObjectShape.OF_ANYTHING;
    private UnionShape.@Nullable Discriminator awaitedDiscriminator;
    private boolean[] seen = NONE;
    private int seenCount;
    private @Nullable Set<String> additionalKeys;

    ParserFrame(ValueSpec root, MemoryBudget memory) {
        this(null, 0, root, memory);
    }

    private ParserFrame(@Nullable ParserFrame parent, int depth, ValueSpec next, MemoryBudget memory) {
        this.memory = memory;
        this.parent = parent;
        this.depth = depth;
        this.next = next;
    }

    int depth() {
        return depth;
    }

    ParserFrame parent() {
        return Objects.requireNonNull(parent);
    }

    /** The key that comes next if the schema's order is kept. It is null in a list, and before a value. */
    @Nullable
    SerializedString expectedKey(JsonParser parser) {
        boolean beforeKey = parser.streamReadContext().inObject() && !parser.hasToken(JsonToken.PROPERTY_NAME);
        return beforeKey ? object.keyAt(seenCount) : null;
    }

    void onKey(String key) {
        if (awaitedDiscriminator != null) {
            // The allowed keys depend on the discriminator, so an object that has it later goes to repair.
            if (!awaitedDiscriminator.key().equals(key)) {
                throw InvalidInputException.notWellFormed();
            }
            return;
        }
        int position = object.positionOf(key, seenCount);
        if (position < 0) {
            onAdditionalKey(key);
            return;
        }
        if (seen[position]) {
            throw InvalidInputException.notWellFormed();
        }
        seen[position] = true;
        seenCount++;
        next = object.property(position).spec();
    }

    private void onAdditionalKey(String key) {
        ObjectShape.AdditionalProperties additional = object.additional();
        if (additionalKeys == null) {
            additionalKeys = new HashSet<>();
        }
        if (additional == null
                || !additionalKeys.add(key)
                || !object.candidatesFor(key).isEmpty()) {
            throw InvalidInputException.notWellFormed();
        }
        if (additional.keys() != SimpleShape.TEXT) {
            ArgumentPath at = ArgumentPath.root(BindingRules.STRICT);
            if (!key.equals(additional.repairKey(key, at)) || !at.errors().isEmpty()) {
                throw InvalidInputException.notWellFormed();
            }
        }
        memory.addEntry(key);
        next = additional.values();
    }

    /** Checks a scalar or the start of a container, and returns the frame for the next token. */
    ParserFrame onValue(JsonToken token, JsonParser parser) {
        if (awaitedDiscriminator != null) {
            onDiscriminator(awaitedDiscriminator, token == JsonToken.VALUE_STRING ? parser.getString() : null);
            return this;
        }
        if (inSet) {
            memory.addSetEntry();
        }
        ValueSpec spec = next;
        if (token == JsonToken.VALUE_NULL && spec.nullable()) {
            memory.addToken(token, parser, SimpleShape.NULL);
            return this;
        }

        if (token == JsonToken.VALUE_STRING && spec.shape() == SimpleShape.TEXT && spec.allows(token, parser)) {
            // Most values are plain strings, and the general path below makes a virtual call on the shape.
            memory.addToken(token, parser, SimpleShape.TEXT);
            return this;
        }
        // The application's mapper may allow numbers that take minutes to parse.
        boolean tooLong = token.isNumeric() && parser.getStringLength() > Numbers.MAX_LENGTH;
        Shape shape = tooLong ? null : spec.shape().match(token, parser);
        if (shape == null || !spec.allows(token, parser)) {
            throw InvalidInputException.notWellFormed();
        }
        memory.addToken(token, parser, shape);
        return token.isStructStart() ? open(shape) : this;
    }

    private void onDiscriminator(UnionShape.Discriminator discriminator, @Nullable String id) {
        ObjectShape member = discriminator.members().get(id);
        if (member == null) {
            throw InvalidInputException.notWellFormed();
        }
        start(member);
        onKey(discriminator.key());
    }

    private ParserFrame open(Shape shape) {
        if (child == null) {
            child = new ParserFrame(this, depth + 1, ValueSpec.ANY, memory);
        }
        child.inSet = shape instanceof ListShape list && list.linked();
        if (shape instanceof ObjectShape opened) {
            child.start(opened);
        } else if (shape instanceof ListShape list) {
            child.next = list.items();
        } else {
            child.awaitedDiscriminator = ((UnionShape) shape).discriminator();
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
        awaitedDiscriminator = null;
        seenCount = 0;
        additionalKeys = null;
    }

    /** Checks that no required key is missing, and returns the defaults of the absent ones, if there are any. */
    @Nullable
    ObjectNode onEnd() {
        if (awaitedDiscriminator != null) {
            throw InvalidInputException.notWellFormed();
        }

        ObjectNode defaults = null;
        for (int i = 0; seenCount < object.size() && i < object.size(); i++) {
            Property property = object.property(i);
            Supplier<JsonNode> defaultNode = property.defaultNode();
            if (!seen[i] && property.required()) {
                throw InvalidInputException.notWellFormed();
            }
            if (!seen[i] && defaultNode != null) {
                defaults = defaults != null ? defaults : JsonNodeFactory.instance.objectNode();
                defaults.set(property.name(), defaultNode.get());
                memory.addTree(defaultNode.get());
            }
        }
        return defaults;
    }
}
