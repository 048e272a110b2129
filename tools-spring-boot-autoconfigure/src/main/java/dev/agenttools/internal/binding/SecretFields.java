package dev.agenttools.internal.binding;

import dev.agenttools.Secret;
import dev.agenttools.internal.schema.Fields;
import java.lang.reflect.Field;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Finds the fields of an argument that are {@link Secret}, by their own annotation or their getter's. */
final class SecretFields {

    private static final ClassValue<Set<Field>> BY_CLASS = new ClassValue<>() {
        @Override
        protected Set<Field> computeValue(Class<?> type) {
            return Fields.of(type).stream()
                    .filter(field -> field.isAnnotationPresent(Secret.class) || hasSecretGetter(type, field.getName()))
                    .collect(Collectors.toUnmodifiableSet());
        }
    };

    private SecretFields() {}

    static Set<Field> of(Class<?> type) {
        return BY_CLASS.get(type);
    }

    private static boolean hasSecretGetter(Class<?> type, String name) {
        return Stream.of(name, "get" + StringUtils.capitalize(name), "is" + StringUtils.capitalize(name))
                .map(getter -> ReflectionUtils.findMethod(type, getter))
                .filter(Objects::nonNull)
                .anyMatch(getter -> AnnotationUtils.findAnnotation(getter, Secret.class) != null);
    }
}
