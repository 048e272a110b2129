package dev.agenttools.internal.springai;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes and reads what model clients attach to a message, with its Java types. A client sends thinking blocks and
 * signatures back only if they come in its own types, and those are not public. So we use reflection, on records and on
 * Spring AI's classes that have a builder. Any other object, and one whose class has since changed, is left out.
 */
final class StoredValues {

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final List<Class<?>> NUMBERS = List.of(
            Integer.class, Long.class, Double.class, Float.class, Short.class, BigDecimal.class, BigInteger.class);

    /** Ends a cycle. */
    private static final int MAX_DEPTH = 16;

    private StoredValues() {}

    static ObjectNode writeAll(Map<String, ?> values) {
        return writeAll(values, 0);
    }

    /** An object's class, and the fields that it adds to a superclass. */
    static ObjectNode writeFields(Object value, Class<?> superclass) {
        return writeFields(value, superclass, 0);
    }

    static Map<String, Object> readAll(JsonNode json) {
        Map<String, Object> values = new LinkedHashMap<>();
        json.forEachEntry((name, stored) -> values.compute(name, (key, absent) -> read(stored)));
        return values;
    }

    /** The builder of an object's class, with the object's fields set; or null. */
    static @Nullable Object builderOf(JsonNode json) {
        try {
            Object builder = json.has("class") ? invoke(classOf(json), null, "builder") : null;
            if (builder != null) {
                readAll(json.path("fields")).forEach((name, value) -> invoke(builder.getClass(), builder, name, value));
            }
            return builder;
        } catch (RuntimeException changed) {
            return null;
        }
    }

    private static JsonNode write(@Nullable Object value, int depth) {
        if (value == null || depth > MAX_DEPTH) {
            return NODES.nullNode();
        } else if (value instanceof String text) {
            return NODES.stringNode(text);
        } else if (value instanceof Boolean flag) {
            return NODES.booleanNode(flag);
        } else if (value instanceof Collection<?> items) {
            return NODES.arrayNode()
                    .addAll(items.stream().map(item -> write(item, depth + 1)).toList());
        } else if (value instanceof Optional<?> optional) {
            return NODES.objectNode().set("optional", write(optional.orElse(null), depth + 1));
        } else if (value instanceof Map<?, ?> map) {
            return NODES.objectNode().set("map", writeAll(map, depth + 1));
        } else if (value instanceof byte[] bytes) {
            return NODES.objectNode().put("bytes", bytes);
        } else if (value instanceof Enum<?> constant) {
            return NODES.objectNode()
                    .put("class", constant.getDeclaringClass().getName())
                    .put("text", constant.name());
        } else if (NUMBERS.contains(value.getClass())) {
            return NODES.objectNode().put("class", value.getClass().getName()).put("text", value.toString());
        }
        Class<?> type = value.getClass();
        boolean hasBuilder = type.getName().startsWith("org.springframework.ai.")
                && ReflectionUtils.findMethod(type, "builder") != null;
        return type.isRecord() || hasBuilder ? writeFields(value, Object.class, depth + 1) : NODES.nullNode();
    }

    private static ObjectNode writeAll(Map<?, ?> values, int depth) {
        ObjectNode json = NODES.objectNode();
        values.forEach((name, value) -> json.set(String.valueOf(name), write(value, depth)));
        return json;
    }

    private static ObjectNode writeFields(Object value, Class<?> superclass, int depth) {
        ObjectNode json = NODES.objectNode().put("class", value.getClass().getName());
        ObjectNode fields = json.putObject("fields");
        ReflectionUtils.doWithFields(
                value.getClass(),
                field -> fields.set(field.getName(), write(field.get(value), depth)),
                field -> !field.getDeclaringClass().isAssignableFrom(superclass)
                        && !Modifier.isStatic(field.getModifiers())
                        && field.trySetAccessible());
        return json;
    }

    private static @Nullable Object read(JsonNode json) {
        if (json.isArray()) {
            return json.valueStream()
                    .map(StoredValues::read)
                    .filter(Objects::nonNull)
                    .toList();
        } else if (json.isBoolean()) {
            return json.asBoolean();
        } else if (!json.isObject()) {
            return json.stringValue(null);
        } else if (json.has("optional")) {
            return Optional.ofNullable(read(json.path("optional")));
        } else if (json.has("map")) {
            return readAll(json.path("map"));
        } else if (json.has("bytes")) {
            return json.path("bytes").binaryValue();
        }
        try {
            return readObject(json, classOf(json));
        } catch (RuntimeException | NoSuchMethodException changed) {
            return null;
        }
    }

    private static @Nullable Object readObject(JsonNode json, Class<?> type) throws NoSuchMethodException {
        if (json.has("text")) {
            return DefaultConversionService.getSharedInstance()
                    .convert(json.path("text").asString(), type);
        }
        if (!type.isRecord()) {
            Object builder = builderOf(json);
            return builder == null ? null : invoke(builder.getClass(), builder, "build");
        }
        List<RecordComponent> components = Arrays.asList(type.getRecordComponents());
        Constructor<?> canonical = type.getDeclaredConstructor(
                components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
        return BeanUtils.instantiateClass(
                canonical,
                components.stream()
                        .map(each -> read(json.path("fields").path(each.getName())))
                        .toArray());
    }

    private static Class<?> classOf(JsonNode json) {
        return ClassUtils.resolveClassName(json.path("class").asString(), null);
    }

    private static @Nullable Object invoke(Class<?> type, @Nullable Object target, String name, Object... arguments) {
        Method method = Stream.of(ReflectionUtils.getAllDeclaredMethods(type))
                .filter(each -> each.getName().equals(name) && each.getParameterCount() == arguments.length)
                .filter(each -> arguments.length == 0
                        || ClassUtils.isAssignableValue(each.getParameterTypes()[0], arguments[0]))
                .findFirst()
                .orElse(null);
        return method != null && method.trySetAccessible()
                ? ReflectionUtils.invokeMethod(method, target, arguments)
                : null;
    }
}
