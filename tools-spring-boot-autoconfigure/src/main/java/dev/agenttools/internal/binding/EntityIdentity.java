package dev.agenttools.internal.binding;

import dev.agenttools.internal.schema.Fields;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.TreeMap;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * What identifies a JPA entity, whatever its state and whether or not it is loaded.
 *
 * @param type the simple name of the root of its hierarchy, which is all that a proxy may know
 */
record EntityIdentity(String type, Object id) {

    private static final boolean HIBERNATE =
            ClassUtils.isPresent("org.hibernate.proxy.HibernateProxy", EntityIdentity.class.getClassLoader());

    /** The name of a class's topmost entity class, or empty if it has none. */
    private static final ClassValue<String> ROOTS = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
            String above = type.getSuperclass() == null ? "" : get(type.getSuperclass());
            return above.isEmpty() && has(type, "Entity") ? type.getSimpleName() : above;
        }
    };

    /** The identity of one of Hibernate's proxies, whose fields are empty or lead into the session. Otherwise null. */
    static @Nullable EntityIdentity ofProxy(Object value) {
        return HIBERNATE ? Proxies.identityOf(value) : null;
    }

    /** The identity of an entity that has an id, and otherwise null. */
    static @Nullable EntityIdentity of(Object value) {
        String type = ROOTS.get(value.getClass());
        if (type.isEmpty()) {
            return null;
        }
        EntityIdentity proxied = ofProxy(value);
        Object id = proxied != null ? proxied.id() : idOf(value);
        // A primitive id is zero until the entity is saved.
        return id == null || (id instanceof Number number && number.doubleValue() == 0)
                ? null
                : new EntityIdentity(type, id);
    }

    private static @Nullable Object idOf(Object entity) {
        Map<String, @Nullable Object> parts = new TreeMap<>();
        for (Field field : Fields.of(entity.getClass())) {
            if (isId(field)) {
                parts.put(field.getName(), Fields.read(field, entity));
            }
        }
        ReflectionUtils.doWithMethods(
                entity.getClass(),
                getter -> {
                    ReflectionUtils.makeAccessible(getter);
                    parts.put(
                            StringUtils.uncapitalize(getter.getName().replaceFirst("^get", "")),
                            ReflectionUtils.invokeMethod(getter, entity));
                },
                method -> method.getParameterCount() == 0 && isId(method));
        if (parts.isEmpty() || parts.containsValue(null)) {
            return null;
        }
        return parts.size() == 1 ? parts.values().iterator().next() : parts;
    }

    private static boolean isId(AnnotatedElement element) {
        return has(element, "Id") || has(element, "EmbeddedId");
    }

    private static boolean has(AnnotatedElement element, String annotation) {
        return MergedAnnotations.from(element).isPresent("jakarta.persistence." + annotation);
    }

    /** This class loads only where Hibernate is present. */
    private static final class Proxies {

        static @Nullable EntityIdentity identityOf(Object value) {
            LazyInitializer proxy = HibernateProxy.extractLazyInitializer(value);
            if (proxy == null) {
                return null;
            }
            String root = ROOTS.get(proxy.getPersistentClass());
            return new EntityIdentity(root.isEmpty() ? proxy.getEntityName() : root, proxy.getInternalIdentifier());
        }
    }
}
