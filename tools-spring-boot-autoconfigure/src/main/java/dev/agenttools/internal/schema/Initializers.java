package dev.agenttools.internal.schema;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.annotation.JsonPOJOBuilder;
import tools.jackson.databind.deser.CreatorProperty;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueInstantiator;

/** Finds out which properties of a bean or builder have a value of their own when their key is absent. */
final class Initializers {

    private final @Nullable Object sample;
    private final boolean fillsConstructor;

    Initializers(ValueInstantiator creators, List<SettableBeanProperty> properties, DeserializationContext context) {
        this.fillsConstructor = creators instanceof InitializingInstantiator;
        if (creators.canCreateUsingDefault() && (fillsConstructor || !creators.canCreateFromObjectWith())) {
            this.sample = creators.createUsingDefault(context);
        } else {
            boolean hasSetters = !properties.stream().allMatch(CreatorProperty.class::isInstance);
            this.sample = hasSetters && creators.canCreateFromObjectWith() ? fromPlaceholders(creators, context) : null;
        }
    }

    /** A class without a no-argument constructor shows its initializers only in an instance made from placeholders. */
    private static @Nullable Object fromPlaceholders(ValueInstantiator creators, DeserializationContext context) {
        Object[] placeholders = Arrays.stream(creators.getFromObjectArguments(context.getConfig()))
                .map(parameter -> parameter.getType().getRawClass())
                .map(type -> type == String.class ? "" : zeroOf(type))
                .toArray();
        try {
            return creators.createFromObjectWith(context, placeholders);
        } catch (RuntimeException rejected) {
            return null;
        }
    }

    /** The value of a field of this type that has no initializer. */
    static @Nullable Object zeroOf(Class<?> type) {
        return Array.get(Array.newInstance(type, 1), 0);
    }

    boolean includes(SettableBeanProperty property, String javaName) {
        if (sample == null) {
            return false;
        }
        Class<?> type = sample.getClass();
        Field field = Fields.ofProperty(type, javaName);
        if (property instanceof CreatorProperty
                && !(fillsConstructor && InitializingInstantiator.canFill(property, field))) {
            return false;
        }
        // Lombok's builder keeps a flag for each @Builder.Default, and has a clear method for each @Singular
        // collection.
        return Fields.named(type, javaName + "$set") != null
                || (isLombokBuilder() && hasClearMethod(javaName))
                || (field != null && !Objects.equals(Fields.read(field, sample), zeroOf(field.getType())));
    }

    /** Whether the property is the method by which Lombok's builder adds one item to a {@code @Singular} collection. */
    boolean isSingularAdder(String javaName, Class<?> built) {
        return isLombokBuilder()
                && Fields.ofProperty(built, javaName) == null
                && Fields.of(built).stream().map(Field::getName).anyMatch(this::hasClearMethod);
    }

    /** Lombok's {@code @Jacksonized} declares that the builder's methods have no prefix. */
    private boolean isLombokBuilder() {
        JsonPOJOBuilder builder = sample == null ? null : sample.getClass().getAnnotation(JsonPOJOBuilder.class);
        return builder != null && builder.withPrefix().isEmpty();
    }

    private boolean hasClearMethod(String javaName) {
        return sample != null && ClassUtils.hasMethod(sample.getClass(), "clear" + StringUtils.capitalize(javaName));
    }
}
