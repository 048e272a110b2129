package dev.agenttools.internal.schema;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the source says at one use of a type, gathered from all its declarations: a parameter and those it overrides, or
 * a property's field, accessors and constructor parameter.
 *
 * @param kotlinType the {@code KType}, which knows what is nullable where Kotlin declared it
 */
record TypeUse(
        List<Annotation> annotations,
        List<AnnotatedType> types,
        @Nullable Object kotlinType) {

    static final TypeUse NONE = new TypeUse(List.of(), List.of(), null);

    static TypeUse of(List<? extends AnnotatedElement> elements) {
        List<Annotation> annotations = new ArrayList<>();
        List<AnnotatedType> types = new ArrayList<>();
        Object kotlinType = null;
        for (AnnotatedElement element : elements) {
            Collections.addAll(annotations, element.getAnnotations());
            if (element instanceof Parameter parameter) {
                types.add(parameter.getAnnotatedType());
            } else if (element instanceof Field field) {
                types.add(field.getAnnotatedType());
            } else if (element instanceof Method getter && getter.getParameterCount() == 0) {
                types.add(getter.getAnnotatedReturnType());
            }
            kotlinType = kotlinType != null ? kotlinType : KotlinSupport.typeOf(element);
        }
        types.forEach(type -> Collections.addAll(annotations, type.getAnnotations()));
        return new TypeUse(annotations, types, kotlinType);
    }

    /** The use of a list's items, a map's values or an optional's content. */
    TypeUse content() {
        List<Annotation> inner = new ArrayList<>();
        List<AnnotatedType> innerTypes = new ArrayList<>();
        for (AnnotatedType type : types) {
            if (type instanceof AnnotatedParameterizedType generic) {
                AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
                if (arguments.length > 0) {
                    innerTypes.add(arguments[arguments.length - 1]);
                    Collections.addAll(inner, arguments[arguments.length - 1].getAnnotations());
                }
            } else if (type instanceof AnnotatedArrayType array) {
                // Java also puts the @Size of "@Size String[]" on the items, but validators apply it to the array.
                innerTypes.add(array.getAnnotatedGenericComponentType());
                for (Annotation annotation :
                        array.getAnnotatedGenericComponentType().getAnnotations()) {
                    if (isNullable(annotation)) {
                        inner.add(annotation);
                    }
                }
            }
        }
        return new TypeUse(inner, innerTypes, kotlinType == null ? null : KotlinSupport.contentOf(kotlinType));
    }

    boolean isNullable() {
        for (Annotation annotation : annotations) {
            if (isNullable(annotation)) {
                return true;
            }
        }
        return kotlinType != null && KotlinSupport.isNullable(kotlinType);
    }

    /** Any library's annotation of that name counts, as it does in Spring. */
    private static boolean isNullable(Annotation annotation) {
        return annotation.annotationType().getSimpleName().equals("Nullable");
    }

    <A extends Annotation> @Nullable A find(Class<A> type) {
        for (Annotation annotation : annotations) {
            if (type.isInstance(annotation)) {
                return type.cast(annotation);
            }
        }
        return null;
    }
}
