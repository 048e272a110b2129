package dev.agenttools.internal.repair;

import dev.agenttools.internal.schema.ListShape;
import dev.agenttools.internal.schema.NumberShape;
import dev.agenttools.internal.schema.ObjectShape;
import dev.agenttools.internal.schema.Shape;
import dev.agenttools.internal.schema.SimpleShape;
import dev.agenttools.internal.schema.TextFormat;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Estimates the heap that one call's values take as they are read, and throws {@link InvalidInputException} past the
 * limit. The size of the text is no useful bound: the three bytes of an empty object and its comma become a hundred.
 */
public final class MemoryBudget {

    /** Makes objects with a small hash table, since Jackson's default table is larger than most objects' content. */
    @SuppressWarnings("serial")
    public static final JsonNodeFactory NODES = new JsonNodeFactory() {
        @Override
        public ObjectNode objectNode() {
            return new ObjectNode(this, new LinkedHashMap<>(4));
        }
    };

    // These are bytes on a JVM with compressed pointers, for a tree node or a Java value, whichever is larger.
    private static final int REFERENCE = 8;
    private static final int NUMBER = 20;
    private static final int PROPERTY = 48;
    private static final int STRING = 68;
    private static final int NEW_KEY = 96;
    private static final int SET_ENTRY = 96;
    private static final int LIST = 104;
    private static final int OBJECT = 112;
    private static final int BIG_NUMBER = 112;
    private static final int PARSED_TEXT = 448;

    private static final int MAX_SHARED_KEYS = 1_000;
    private static final int DIGITS_OF_LONG = 19;

    private final Map<String, String> sharedKeys = new HashMap<>();
    private final long limit;
    private final boolean typed;
    private long used;

    /**
     * Creates a budget.
     *
     * @param typed whether a repaired tree is then bound to Java types, so that both are in memory at once
     */
    public MemoryBudget(ArgumentLimits limits, boolean typed) {
        this.limit = limits.maxMemory();
        this.typed = typed;
    }

    /** Counts a scalar or the start of a container, in the streaming pass. */
    public void addToken(JsonToken token, JsonParser parser, Shape shape) {
        add(
                switch (token) {
                    case START_OBJECT -> OBJECT;
                    case START_ARRAY -> shape instanceof ListShape list && list.linked() ? LIST + SET_ENTRY : LIST;
                    case VALUE_STRING -> hasManyParts(shape) ? PARSED_TEXT : STRING;
                    case VALUE_NUMBER_INT -> sizeOfInteger(parser.getStringLength());
                    case VALUE_NUMBER_FLOAT -> shape == NumberShape.DECIMAL ? BIG_NUMBER : NUMBER;
                    default -> REFERENCE;
                });
    }

    /** Counts declared properties. An absent one counts too, since it has a field and appears in the canonical JSON. */
    public void addProperties(int count) {
        add((long) PROPERTY * count);
    }

    public void addSetEntry() {
        add(SET_ENTRY);
    }

    /** Counts an entry of a map, and returns the instance of its key that other entries share. */
    public String addEntry(String key) {
        String shared = sharedKeys.size() < MAX_SHARED_KEYS ? sharedKeys.putIfAbsent(key, key) : sharedKeys.get(key);
        add(shared != null ? PROPERTY : PROPERTY + NEW_KEY);
        return shared != null ? shared : key;
    }

    /** Counts a node with its entries, but not the values in them. */
    public void addNode(JsonNode node) {
        add(
                switch (node.getNodeType()) {
                    case OBJECT -> OBJECT + (long) PROPERTY * node.size();
                    case ARRAY -> LIST + (long) REFERENCE * node.size();
                    case STRING -> STRING;
                    case NUMBER -> sizeOfNumber(node);
                    default -> REFERENCE;
                });
    }

    public void addTree(JsonNode tree) {
        addNode(tree);
        tree.forEach(this::addTree);
    }

    /** Counts the Java value that a repaired node will be bound to. That value shares the node's strings. */
    public void addBound(JsonNode node, Shape shape) {
        if (!typed) {
            return;
        }
        if (shape instanceof ObjectShape object && object.additional() == null) {
            addProperties(Math.max(0, object.size() - node.size()));
        } else if (node.isString()) {
            add(hasManyParts(shape) ? PARSED_TEXT : 0);
        } else if (shape instanceof SimpleShape) {
            addTree(node);
        } else if (shape instanceof ListShape list && list.linked()) {
            add(LIST + SET_ENTRY * (node.size() + 1L));
        } else if (node.isContainer()) {
            addNode(node);
        } else {
            add(node.isInt() ? sizeOfNumber(node) : NUMBER);
        }
    }

    private static boolean hasManyParts(Shape shape) {
        return shape instanceof TextFormat format && format.hasManyParts();
    }

    private static int sizeOfNumber(JsonNode number) {
        if (number.isInt() || number.isLong()) {
            return number.longValue() >= 0 && number.longValue() < 10 ? REFERENCE : NUMBER;
        }
        return BIG_NUMBER + (number.isBigInteger() ? number.bigIntegerValue().bitLength() : 0);
    }

    /** Java and Jackson both cache the integers of one digit. */
    private static int sizeOfInteger(int digits) {
        return digits == 1 ? REFERENCE : digits <= DIGITS_OF_LONG ? NUMBER : BIG_NUMBER;
    }

    private void add(long bytes) {
        used += bytes;
        if (used > limit) {
            throw new InvalidInputException(
                    "they have too many values for the limit of " + limit + " bytes of memory; send less in one call");
        }
    }
}
