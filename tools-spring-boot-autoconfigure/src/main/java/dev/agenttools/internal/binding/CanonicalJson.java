package dev.agenttools.internal.binding;

import dev.agenttools.internal.redaction.Redactor;
import dev.agenttools.internal.schema.Fields;
import dev.agenttools.internal.schema.Signature;
import dev.agenttools.internal.schema.TextFormat;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.NumericNode;
import tools.jackson.databind.node.StringNode;
import tools.jackson.databind.type.TypeFactory;

/**
 * Writes bound values so that different ones never give the same text. It reads fields and not Jackson's view, which
 * may hide or mask a value. A class that the declaration does not imply is named under {@code @type}.
 *
 * <p>Stored approvals and the journal hold digests of this text, so it must not change between releases.
 */
final class CanonicalJson {

    private static final JsonMapper JSON = JsonMapper.builder().build();
    private static final TypeFactory TYPES = TypeFactory.createDefaultInstance();
    private static final JavaType UNKNOWN = TypeFactory.unknownType();

    /** How many characters, roughly, one argument may have in the abridged form. */
    private static final int LONGEST_ABRIDGED = 8_000;

    private static final int DEEPEST_ABRIDGED = 64;

    private static final String OMITTED = "[not recorded]";

    /** Reading a relation of a Java caller's entity would load it. */
    private static final Pattern LAZY = Pattern.compile("^org\\.hibernate\\.|\\$HibernateProxy");

    private final Function<Field, String> keys;
    private final CanonicalForm form;
    private final IdentityHashMap<Object, Integer> ancestors = new IdentityHashMap<>();
    private long charactersLeft = Long.MAX_VALUE;

    private record Typed(@Nullable Object value, JavaType declared) {}

    CanonicalJson(Function<Field, String> keys, CanonicalForm form) {
        this.keys = keys;
        this.form = form;
    }

    /** The tree with sorted keys. */
    String ofTree(JsonNode tree) {
        return print(out -> writeTree(out, tree));
    }

    /** Each argument has its own bound, so that padding in one cannot push another out of sight. */
    String abridged(Map<String, @Nullable Object> arguments) {
        return print(out -> {
            out.writeStartObject();
            arguments.forEach((name, value) -> {
                charactersLeft = LONGEST_ABRIDGED;
                ancestors.clear();
                out.writeName(name);
                try {
                    out.writeRawValue(print(value, UNKNOWN));
                } catch (RuntimeException tooLongOrUnreadable) {
                    out.writeString(OMITTED);
                }
            });
            out.writeEndObject();
        });
    }

    String ofArguments(Signature signature, @Nullable Object[] arguments) {
        Map<String, Typed> entries = new TreeMap<>();
        for (int i = 0; i < arguments.length; i++) {
            String key = signature.keys()[i];
            Object value = arguments[i];
            JavaType type = signature.types().get(i);
            if (key != null && !key.isEmpty()) {
                put(entries, key, new Typed(value, type));
            } else if (key != null && arguments.length == 1) {
                return print(value, type);
            } else if (key != null && value != null) {
                fieldsOf(value, type).forEach((name, field) -> put(entries, name, field));
            }
        }
        return print(out -> writeObject(out, entries));
    }

    private String print(@Nullable Object value, JavaType declared) {
        return print(out -> write(out, value, declared));
    }

    private static String print(Consumer<JsonGenerator> content) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            content.accept(out);
        }
        return escapeLoneSurrogates(text.toString());
    }

    /** UTF-8 would turn each of them into the same "?". */
    private static String escapeLoneSurrogates(String json) {
        StringBuilder escaped = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < json.length(); i++) {
            if (Character.isSurrogate(json.charAt(i))) {
                if (Character.isSupplementaryCodePoint(json.codePointAt(i))) {
                    i++;
                } else {
                    escaped.append(json, copied, i).append("\\u").append(Integer.toHexString(json.charAt(i)));
                    copied = i + 1;
                }
            }
        }
        return copied == 0 ? json : escaped.append(json, copied, json.length()).toString();
    }

    private void spend(int characters) {
        charactersLeft -= characters;
        Assert.state(charactersLeft >= 0, "The value is too long");
    }

    private void writeTree(JsonGenerator out, JsonNode node) {
        spend(node.isString() ? node.stringValue().length() + 2 : 4);
        if (node.isArray()) {
            out.writeStartArray();
            node.forEach(item -> writeTree(out, item));
            out.writeEndArray();
        } else if (node.isObject()) {
            out.writeStartObject();
            node.propertyNames().stream().sorted().forEach(name -> writeTree(out.writeName(name), node.get(name)));
            out.writeEndObject();
        } else if ((form == CanonicalForm.BY_MEANING || form == CanonicalForm.BY_IDENTITY)
                && node instanceof NumericNode number
                && !number.isNaN()) {
            out.writeNumber(number.decimalValue().stripTrailingZeros());
        } else {
            out.writeTree(node);
        }
    }

    private void write(JsonGenerator out, @Nullable Object given, JavaType declared) {
        Object value = TypedBinder.unwrap(given);
        JavaType type = declared.isReferenceType() ? declared.getContentType() : declared;
        JsonNode node = value == null ? NullNode.getInstance() : asNode(value);
        if (value == null || node != null) {
            writeTree(out, Objects.requireNonNull(node));
        } else if (form == CanonicalForm.ABRIDGED && isCostly(value)) {
            out.writeString(OMITTED);
        } else if (value instanceof Enum<?> constant) {
            writeText(out, constant.name(), constant.getDeclaringClass(), type);
        } else if (value instanceof byte[] || (!isContainer(value) && Fields.isPlatform(value.getClass()))) {
            spend(value instanceof byte[] bytes ? bytes.length : 0);
            writeText(out, TextFormat.print(value), value.getClass(), type);
        } else {
            writeEntityOrComposite(out, value, type);
        }
    }

    /** Whether to read the value would load it, or to print it would copy a buffer of any size. */
    private static boolean isCostly(Object value) {
        Class<?> type = value.getClass();
        return Fields.isPlatform(type)
                ? !isContainer(value) && !BeanUtils.isSimpleValueType(type) && TextFormat.of(type) == null
                : LAZY.matcher(type.getName()).find();
    }

    private void writeEntityOrComposite(JsonGenerator out, Object value, JavaType declared) {
        EntityIdentity entity = form == CanonicalForm.BY_IDENTITY ? EntityIdentity.of(value) : null;
        entity = entity != null ? entity : EntityIdentity.ofProxy(value);
        if (entity == null) {
            writeComposite(out, value, declared);
            return;
        }
        out.writeStartObject().writeStringProperty("@entity", entity.type()).writeName("id");
        write(out, entity.id(), TYPES.constructType(entity.id().getClass()));
        out.writeEndObject();
    }

    /** The node for a value that JSON has a type for, or null. */
    private static @Nullable JsonNode asNode(Object value) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (value instanceof String text) {
            return nodes.stringNode(text);
        }
        if (value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte) {
            return nodes.numberNode(((Number) value).longValue());
        }
        if (value instanceof Double number && Double.isFinite(number)) {
            return nodes.numberNode(number);
        }
        if (value instanceof Float number && Float.isFinite(number)) {
            return nodes.numberNode(number);
        }
        if (value instanceof BigDecimal number) {
            return nodes.numberNode(number);
        }
        if (value instanceof BigInteger number) {
            return nodes.numberNode(number);
        }
        if (value instanceof Boolean flag) {
            return nodes.booleanNode(flag);
        }
        return value instanceof JsonNode node ? node : null;
    }

    private static boolean isContainer(Object value) {
        return value instanceof Map
                || value instanceof Collection
                || value.getClass().isArray();
    }

    private void writeText(JsonGenerator out, String text, Class<?> actual, JavaType declared) {
        spend(text.length());
        boolean implied = form == CanonicalForm.ABRIDGED
                || ClassUtils.resolvePrimitiveIfNecessary(declared.getRawClass()) == actual
                || (TextFormat.of(declared.getRawClass()) != null && TextFormat.of(actual) == null);
        if (implied) {
            out.writeString(text);
        } else {
            out.writeStartObject()
                    .writeStringProperty("@type", actual.getName())
                    .writeStringProperty("value", text)
                    .writeEndObject();
        }
    }

    private void writeComposite(JsonGenerator out, Object value, JavaType declared) {
        spend(4);
        Assert.state(form != CanonicalForm.ABRIDGED || ancestors.size() < DEEPEST_ABRIDGED, "The value is too deep");
        Integer depth = ancestors.putIfAbsent(value, ancestors.size());
        if (depth != null) {
            out.writeStartObject().writeNumberProperty("@cycle", depth).writeEndObject();
            return;
        }
        JavaType content = Objects.requireNonNullElse(declared.getContentType(), UNKNOWN);
        if (value instanceof Map<?, ?> map) {
            JavaType keyType = Objects.requireNonNullElse(declared.getKeyType(), UNKNOWN);
            Map<String, Typed> entries = new TreeMap<>();
            map.forEach((key, entry) -> put(entries, keyOf(key, keyType), new Typed(entry, content)));
            writeObject(out, entries);
        } else if (isContainer(value)) {
            writeItems(out, value, content);
        } else {
            writeObject(out, fieldsOf(value, declared));
        }
        ancestors.remove(value);
    }

    private void writeItems(JsonGenerator out, Object container, JavaType content) {
        out.writeStartArray();
        if (container instanceof Set<?> set) {
            set.stream().map(item -> print(item, content)).sorted().forEach(out::writeRawValue);
        } else if (container instanceof Collection<?> collection) {
            collection.forEach(item -> write(out, item, content));
        } else {
            for (int i = 0; i < Array.getLength(container); i++) {
                write(out, Array.get(container, i), content);
            }
        }
        out.writeEndArray();
    }

    private void writeObject(JsonGenerator out, Map<String, Typed> entries) {
        out.writeStartObject();
        entries.forEach((key, entry) -> write(out.writeName(key), entry.value(), entry.declared()));
        out.writeEndObject();
    }

    /** Only the keys that this class adds start with a single "@", so a map's own key gets a second one. */
    private String keyOf(@Nullable Object key, JavaType declared) {
        JsonNode written = key instanceof String text ? StringNode.valueOf(text) : JSON.readTree(print(key, declared));
        if (written.isString()) {
            return written.stringValue().startsWith("@") ? "@" + written.stringValue() : written.stringValue();
        }
        return (written.isNumber() && declared.isFinal() ? "" : "@=") + print(key, declared);
    }

    private Map<String, Typed> fieldsOf(Object bean, JavaType declared) {
        Map<String, Typed> entries = new TreeMap<>();
        boolean implied = declared.hasRawClass(bean.getClass());
        if (!implied && form != CanonicalForm.ABRIDGED) {
            entries.put("@type", new Typed(bean.getClass().getName(), UNKNOWN));
        }
        JavaType actual = implied ? declared : TYPES.constructType(bean.getClass());
        for (Field field : Fields.of(bean.getClass())) {
            JavaType type = TYPES.resolveMemberType(
                    field.getGenericType(),
                    actual.findSuperType(field.getDeclaringClass()).getBindings());
            put(entries, keys.apply(field), new Typed(valueOf(field, bean, form), type));
        }
        return entries;
    }

    static @Nullable Object valueOf(Field field, Object bean, CanonicalForm form) {
        return (form == CanonicalForm.ABRIDGED || form == CanonicalForm.MASKED)
                        && SecretFields.of(bean.getClass()).contains(field)
                ? Redactor.MASK
                : Fields.read(field, bean);
    }

    /** Keeps both values where two keys collide, as when a field hides its superclass's. */
    private static void put(Map<String, Typed> entries, String key, Typed value) {
        String free = key;
        while (entries.putIfAbsent(free, value) != null) {
            free = "@+" + free;
        }
    }
}
