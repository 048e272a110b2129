package dev.agenttools.internal.schema;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Reads a bound object's fields directly, because a getter, serializer or annotation could hide a value. */
public final class Fields {

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> declaring = type;
                    declaring != null && !isPlatform(declaring);
                    declaring = declaring.getSuperclass()) {
                for (Field field : declaring.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                        field.setAccessible(true);
                        fields.add(field);
                    }
                }
            }
            return List.copyOf(fields);
        }
    };

    private Fields() {}

    /** Whether the class is the JDK's, whose fields are closed. */
    public static boolean isPlatform(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getPlatformClassLoader();
    }

    /** The instance fields, a subclass's first. */
    public static List<Field> of(Class<?> type) {
        return FIELDS.get(type);
    }

    public static @Nullable Field named(Class<?> type, String name) {
        for (Field field : of(type)) {
            if (field.getName().equals(name)) {
                return field;
            }
        }
        return null;
    }

    /** The field behind a bean property. Lombok names the accessors of a boolean {@code isActive} for "active". */
    static @Nullable Field ofProperty(Class<?> type, String name) {
        Field field = named(type, name);
        if (field != null) {
            return field;
        }
        Field flag = named(type, "is" + StringUtils.capitalize(name));
        return flag != null && flag.getType() == boolean.class ? flag : null;
    }

    public static @Nullable Object read(Field field, Object owner) {
        return ReflectionUtils.getField(field, owner);
    }
}
