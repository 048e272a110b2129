package dev.agenttools.internal.schema;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.agenttools.internal.repair.InvalidInputException;
import java.lang.reflect.AnnotatedElement;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.Deserializers;
import tools.jackson.databind.deser.KeyDeserializers;
import tools.jackson.databind.deser.jdk.NumberDeserializers;
import tools.jackson.databind.deser.jdk.StringDeserializer;
import tools.jackson.databind.jsontype.TypeDeserializer;
import tools.jackson.databind.type.ArrayType;

/**
 * Reads scalars exactly as their shapes describe them, whatever the application has registered to trim its strings,
 * round its amounts or move its times to another zone.
 */
final class ScalarDeserializers implements Deserializers, KeyDeserializers {

    private final Function<JavaType, Shape> shapes;

    ScalarDeserializers(Function<JavaType, Shape> shapes) {
        this.shapes = shapes;
    }

    /** Whether the type is sealed, and each subtype is an enum or wraps one {@code @JsonValue}. */
    static boolean isUnionOfScalars(Class<?> type) {
        return type.isSealed()
                && !type.isEnum()
                && Arrays.stream(type.getPermittedSubclasses()).allMatch(ScalarDeserializers::isScalar);
    }

    private static boolean isScalar(Class<?> type) {
        return type.isEnum()
                || Stream.<AnnotatedElement>concat(
                                Arrays.stream(type.getDeclaredFields()), Arrays.stream(type.getDeclaredMethods()))
                        .anyMatch(member -> member.isAnnotationPresent(JsonValue.class));
    }

    @Override
    public @Nullable ValueDeserializer<?> findBeanDeserializer(
            JavaType type, DeserializationConfig config, BeanDescription.Supplier bean) {
        Class<?> raw = type.getRawClass();
        if (raw == String.class) {
            return StringDeserializer.instance;
        }
        if (NumberShape.of(raw) != null || raw == boolean.class || raw == Boolean.class) {
            return NumberDeserializers.find(raw);
        }
        if (TextFormat.of(raw) != null) {
            return new FromText(parserOf(type));
        }
        return isUnionOfScalars(raw) ? new FromScalar(raw, config) : null;
    }

    @Override
    public ValueDeserializer<?> findEnumDeserializer(
            JavaType type, DeserializationConfig config, BeanDescription.Supplier bean) {
        return new FromText(parserOf(type));
    }

    @Override
    public @Nullable ValueDeserializer<?> findArrayDeserializer(
            ArrayType type,
            DeserializationConfig config,
            BeanDescription.Supplier bean,
            @Nullable TypeDeserializer itemTypes,
            @Nullable ValueDeserializer<?> items) {
        return type.hasRawClass(byte[].class) ? new FromText(parserOf(type)) : null;
    }

    @Override
    public @Nullable KeyDeserializer findKeyDeserializer(
            JavaType type, DeserializationConfig config, BeanDescription.Supplier bean) {
        if (!type.isEnumType() && !type.hasRawClass(String.class) && TextFormat.of(type.getRawClass()) == null) {
            return null;
        }
        Function<String, @Nullable Object> parser = type.hasRawClass(String.class) ? text -> text : parserOf(type);
        return new KeyDeserializer() {
            @Override
            public Object deserializeKey(String key, DeserializationContext context) {
                return wellFormed(parser.apply(key));
            }
        };
    }

    @Override
    public boolean hasDeserializerFor(DeserializationConfig config, Class<?> type) {
        return TextFormat.of(type) != null;
    }

    private Function<String, @Nullable Object> parserOf(JavaType type) {
        Shape shape = shapes.apply(type);
        return shape instanceof EnumShape choice ? choice::valueOf : ((TextFormat) shape)::parse;
    }

    private static Object wellFormed(@Nullable Object value) {
        if (value == null) {
            throw InvalidInputException.notWellFormed();
        }
        return value;
    }

    private static final class FromText extends ValueDeserializer<Object> {

        private final Function<String, @Nullable Object> parser;

        FromText(Function<String, @Nullable Object> parser) {
            this.parser = parser;
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) {
            return wellFormed(parser.apply(json.getString()));
        }

        @Override
        public boolean isCachable() {
            return true;
        }
    }

    /** Picks the first subtype that takes the value, where free text and fractions come after the narrower kinds. */
    private final class FromScalar extends ValueDeserializer<Object> {

        private final List<JavaType> subtypes;

        FromScalar(Class<?> sealed, DeserializationConfig config) {
            subtypes = Arrays.stream(sealed.getPermittedSubclasses())
                    .map(config::constructType)
                    .toList();
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) {
            JavaType subtype = subtypes.stream()
                    .filter(candidate -> accepts(shapes.apply(candidate), json))
                    .min(Comparator.comparing(candidate -> isWide(shapes.apply(candidate))))
                    .orElseThrow(InvalidInputException::notWellFormed);
            return context.readValue(json, subtype);
        }

        private static boolean accepts(Shape shape, JsonParser json) {
            return shape.match(json.currentToken(), json) != null
                    && !(shape instanceof TextFormat format && format.parse(json.getString()) == null);
        }

        private static boolean isWide(Shape shape) {
            return shape == SimpleShape.TEXT || (shape instanceof NumberShape number && !number.isInteger());
        }
    }
}
