package dev.agenttools.internal.schema;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotationUtils;

/** Finds out whether there is anything to validate, without starting a validator, which takes long and may be absent. */
public final class ConstraintScan {

    private static final ClassValue<Boolean> IS_CONSTRAINT = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> annotation) {
            return Arrays.stream(annotation.getAnnotations())
                    .anyMatch(meta -> meta.annotationType().getName().equals("jakarta.validation.Constraint"));
        }
    };

    private static final ClassValue<Boolean> IS_CONSTRAINED = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            List<AnnotatedElement> elements = new ArrayList<>(List.of(type));
            elements.addAll(List.of(type.getDeclaredFields()));
            elements.addAll(List.of(type.getDeclaredMethods()));
            TypeUse all = TypeUse.of(elements);
            return hasConstraints(all)
                    || all.annotations().stream().anyMatch(ConstraintScan::isValid)
                    || isConstrained(type.getSuperclass())
                    || Arrays.stream(type.getInterfaces()).anyMatch(ConstraintScan::isConstrained);
        }
    };

    private ConstraintScan() {}

    private static boolean isValid(Annotation annotation) {
        return annotation.annotationType().getName().equals("jakarta.validation.Valid");
    }

    /** The annotation if it is a constraint, or the constraints that it repeats. */
    static List<Annotation> constraintsIn(Annotation annotation) {
        Class<?> type = annotation.annotationType();
        if (IS_CONSTRAINT.get(type)) {
            return List.of(annotation);
        }
        boolean repeats = type.getEnclosingClass() != null && IS_CONSTRAINT.get(type.getEnclosingClass());
        return repeats && AnnotationUtils.getValue(annotation) instanceof Annotation[] all ? List.of(all) : List.of();
    }

    /** Whether the class or its properties have constraints. */
    public static boolean isConstrained(@Nullable Class<?> type) {
        return type != null && !type.isArray() && !Fields.isPlatform(type) && IS_CONSTRAINED.get(type);
    }

    /** Whether the use, or that of its content at any depth, has a constraint . */
    static boolean hasConstraints(TypeUse use) {
        for (Annotation annotation : use.annotations()) {
            if (!constraintsIn(annotation).isEmpty()) {
                return true;
            }
        }
        return use.types().stream().anyMatch(ConstraintScan::hasConstraintsWithin);
    }

    private static boolean hasConstraintsWithin(AnnotatedType type) {
        return type instanceof AnnotatedParameterizedType generic
                && Arrays.stream(generic.getAnnotatedActualTypeArguments())
                        .anyMatch(argument -> hasConstraints(
                                new TypeUse(List.of(argument.getAnnotations()), List.of(argument), null)));
    }
}
