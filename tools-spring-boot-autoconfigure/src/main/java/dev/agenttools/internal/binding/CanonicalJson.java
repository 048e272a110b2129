package dev.agenttools.internal.binding;

import dev.agenttools.internal.schema.Signature;
import dev.agenttools.internal.schema.TextFormat;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.type.TypeFactory;

/**
 * Writes bound values so that different ones never give the same text. It reads fields and not Jackson's view, which
 * may hide or mask a value. A class that the declaration does not imply is named under {@code @type}.
 */
final class CanonicalJson {

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final TypeFactory TYPES = TypeFactory.createDefaultInstance();
    private static final JavaType UNKNOWN = TypeFactory.unknownType();

    private final Function<Field, String> keys;
    private final IdentityHashMap<Object, Integer> open = new IdentityHashMap<>();

    CanonicalJson(Function<Field, String> keys) {
        this.keys = keys;
    }

    String ofArguments(Signature signature, @Nullable Object[] arguments) {
        Map<String, JsonNode> entries = new TreeMap<>();
        for (int i = 0; i < arguments.length; i++) {
            String key = signature.keys()[i];
            if (key != null && key.isEmpty()) {
                return print(write(arguments[i], signature.types().get(i)));
            }
            if (key != null) {
                entries.put(key, write(arguments[i], signature.types().get(i)));
            }
        }
        return print(NODES.objectNode().setAll(entries));
    }

    /** The tree with sorted keys. */
    static String ofTree(JsonNode tree) {
        return print(sorted(tree));
    }

    /** A lone surrogate is escaped, since UTF-8 would turn each into the same "?". */
    private static String print(JsonNode sorted) {
        String json = sorted.toString();
        if (!hasSurrogate(json)) {
            return json;
        }
        StringBuilder escaped = new StringBuilder(json.length());
        json.codePoints().forEach(c -> {
            if (Character.getType(c) == Character.SURROGATE) {
                escaped.append("\\u").append(Integer.toHexString(c));
            } else {
                escaped.appendCodePoint(c);
            }
        });
        return escaped.toString();
    }

    private static boolean hasSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    private static JsonNode sorted(JsonNode node) {
        if (node.isArray()) {
            return NODES.arrayNode()
                    .addAll(node.valueStream().map(CanonicalJson::sorted).toList());
        }
        if (!node.isObject()) {
            return node;
        }
        Map<String, JsonNode> entries = new TreeMap<>();
        node.properties().forEach(entry -> entries.put(entry.getKey(), sorted(entry.getValue())));
        return NODES.objectNode().setAll(entries);
    }

    private JsonNode write(@Nullable Object given, JavaType declared) {
        Object value = TypedBinder.unwrap(given);
        JavaType type = declared.isReferenceType() ? declared.getContentType() : declared;
        if (value == null) {
            return NODES.nullNode();
        }
        JsonNode natural = natural(value);
        if (natural != null) {
            return natural;
        }
        if (value instanceof Enum<?> constant) {
            return scalar(constant.name(), constant.getDeclaringClass(), type);
        }
        boolean isContainer = value instanceof Map
                || value instanceof Collection
                || value.getClass().isArray();
        if (value instanceof byte[] || (!isContainer && Fields.isPlatform(value.getClass()))) {
            return scalar(TextFormat.print(value), value.getClass(), type);
        }
        Integer level = open.putIfAbsent(value, open.size());
        if (level != null) {
            return NODES.objectNode().put("@cycle", level);
        }
        JsonNode written = isContainer ? container(value, type) : bean(value, type);
        open.remove(value);
        return written;
    }

    private static @Nullable JsonNode natural(Object value) {
        if (value instanceof String text) {
            return NODES.stringNode(text);
        }
        if (value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte) {
            return NODES.numberNode(((Number) value).longValue());
        }
        if (value instanceof Double number && Double.isFinite(number)) {
            return NODES.numberNode(number);
        }
        if (value instanceof Float number && Float.isFinite(number)) {
            return NODES.numberNode(number);
        }
        if (value instanceof BigDecimal number) {
            return NODES.numberNode(number);
        }
        if (value instanceof BigInteger number) {
            return NODES.numberNode(number);
        }
        if (value instanceof Boolean flag) {
            return NODES.booleanNode(flag);
        }
        return value instanceof JsonNode node ? sorted(node) : null;
    }

    private static JsonNode scalar(String text, Class<?> actual, JavaType declared) {
        boolean implied = ClassUtils.resolvePrimitiveIfNecessary(declared.getRawClass()) == actual
                || (TextFormat.of(declared.getRawClass()) != null && TextFormat.of(actual) == null);
        return implied
                ? NODES.stringNode(text)
                : NODES.objectNode().put("@type", actual.getName()).put("value", text);
    }

    private JsonNode container(Object value, JavaType declared) {
        JavaType content = declared.getContentType() != null ? declared.getContentType() : UNKNOWN;
        if (value instanceof Map<?, ?> map) {
            JavaType keyType = declared.getKeyType() != null ? declared.getKeyType() : UNKNOWN;
            Map<String, JsonNode> entries = new TreeMap<>();
            map.forEach((key, entry) -> put(entries, key(key, keyType), write(entry, content)));
            return NODES.objectNode().setAll(entries);
        }
        List<JsonNode> items = new ArrayList<>();
        if (value instanceof Collection<?> collection) {
            collection.forEach(item -> items.add(write(item, content)));
        } else {
            for (int i = 0; i < Array.getLength(value); i++) {
                items.add(write(Array.get(value, i), content));
            }
        }
        if (value instanceof Set) {
            return NODES.arrayNode()
                    .addAll(items.stream()
                            .map(item -> Map.entry(print(item), item))
                            .sorted(Comparator.comparing(Map.Entry::getKey))
                            .map(Map.Entry::getValue)
                            .toList());
        }
        return NODES.arrayNode().addAll(items);
    }

    /** A single "@" is kept for the keys that this class makes up. */
    private String key(@Nullable Object key, JavaType declared) {
        JsonNode written = write(key, declared);
        if (written.isString() || (written.isNumber() && declared.isFinal())) {
            return written.asString().startsWith("@") ? "@" + written.asString() : written.asString();
        }
        return "@=" + print(written);
    }

    private JsonNode bean(Object value, JavaType declared) {
        Map<String, JsonNode> entries = new TreeMap<>();
        boolean implied = declared.hasRawClass(value.getClass());
        if (!implied) {
            entries.put("@type", NODES.stringNode(value.getClass().getName()));
        }
        JavaType actual = implied ? declared : TYPES.constructType(value.getClass());
        for (Field field : Fields.of(value.getClass())) {
            JavaType type = TYPES.resolveMemberType(
                    field.getGenericType(),
                    actual.findSuperType(field.getDeclaringClass()).getBindings());
            put(entries, keys.apply(field), write(Fields.read(field, value), type));
        }
        return NODES.objectNode().setAll(entries);
    }

    /** Keeps both values where two keys collide, as when a field hides its superclass's. */
    private static void put(Map<String, JsonNode> entries, String key, JsonNode value) {
        String free = key;
        while (entries.putIfAbsent(free, value) != null) {
            free = "@+" + free;
        }
    }
}
