package dev.agenttools.internal.validation;

import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.schema.ConstraintScan;
import dev.agenttools.internal.schema.Fields;
import dev.agenttools.internal.schema.TypeShapes;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.ElementKind;
import jakarta.validation.Path;
import jakarta.validation.Validator;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Enforces one tool's Jakarta constraints. The schema shows nested constraints with or without {@code @Valid}, so this
 * visits the nested objects itself.
 */
public final class ConstraintCheck {

    /** A longer message likely quotes the value. */
    private static final int MAX_MESSAGE_LENGTH = 400;

    private final Validator validator;
    private final TypeShapes types;
    private final Set<Class<?>> classes;
    private final @Nullable Method method;
    private final @Nullable String[] keys;

    /**
     * Creates the check.
     *
     * @param classes the classes to look into, or none if none of them has a constraint
     * @param method the method, if it has constraints of its own
     * @param keys the key of each argument: null for one that is injected, and empty for one that is unwrapped
     */
    public ConstraintCheck(
            Validators validators,
            TypeShapes types,
            Set<Class<?>> classes,
            @Nullable Method method,
            @Nullable String[] keys) {
        this.validator = validators.get();
        this.types = types;
        this.classes = classes;
        this.method = method;
        this.keys = keys;
    }

    public void check(@Nullable Object target, @Nullable Object[] arguments, ArgumentPath root) {
        Set<ConstraintViolation<Object>> ofMethod = method == null || target == null
                ? Set.of()
                : BoundedValidation.run(() -> validator.forExecutables().validateParameters(target, method, arguments));
        // What @Valid on a parameter reaches is reported by the visit, with the keys that the model knows.
        report(
                ofMethod.stream()
                        .filter(violation -> violation.getLeafBean() == target)
                        .toList(),
                root);
        if (!classes.isEmpty()) {
            Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());
            for (int i = 0; i < keys.length; i++) {
                String key = keys[i];
                if (key != null) {
                    visit(arguments[i], key.isEmpty() ? root : root.child(key), visited);
                }
            }
        }
        if (root.errors().isEmpty()) {
            report(ofMethod.stream().toList(), root);
        }
    }

    private void visit(@Nullable Object value, ArgumentPath at, Set<Object> visited) {
        if (value == null || at.errors().isFull()) {
            return;
        }
        if (isKnown(value.getClass()) || ConstraintScan.isConstrained(value.getClass())) {
            if (visited.add(value)) {
                visitBean(value, at, visited);
            }
        }
        if (value instanceof Optional<?> optional) {
            visit(optional.orElse(null), at, visited);
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, entry) -> visit(entry, at.child(String.valueOf(key)), visited));
        } else if (value instanceof Object[] array) {
            visit(Arrays.asList(array), at, visited);
        } else if (value instanceof Collection<?> items) {
            int index = 0;
            for (Object item : items) {
                visit(item, at.child(index++), visited);
            }
        }
    }

    /** A Java caller may pass a subclass. */
    private boolean isKnown(@Nullable Class<?> type) {
        return type != null && !Fields.isPlatform(type) && (classes.contains(type) || isKnown(type.getSuperclass()));
    }

    private void visitBean(Object bean, ArgumentPath at, Set<Object> visited) {
        if (ConstraintScan.isConstrained(bean.getClass())) {
            Set<ConstraintViolation<Object>> violations = BoundedValidation.run(() -> validator.validate(bean));
            report(List.copyOf(violations), at);
        }
        for (Field field : Fields.of(bean.getClass())) {
            if (!field.getType().isPrimitive() && field.getType() != String.class) {
                visit(Fields.read(field, bean), at.child(types.keyOf(field)), visited);
            }
        }
    }

    private void report(List<ConstraintViolation<Object>> violations, ArgumentPath at) {
        violations.stream()
                .map(violation -> Map.entry(pathOf(violation, at), messageOf(violation)))
                .sorted(Comparator.comparing(entry -> entry.getKey().toString() + " " + entry.getValue()))
                .forEach(entry -> entry.getKey().refuse(entry.getValue()));
    }

    private static String messageOf(ConstraintViolation<Object> violation) {
        return violation.getMessage().length() > MAX_MESSAGE_LENGTH ? "is not valid" : violation.getMessage();
    }

    private ArgumentPath pathOf(ConstraintViolation<Object> violation, ArgumentPath start) {
        ArgumentPath path = start;
        for (Path.Node node : violation.getPropertyPath()) {
            if (node.getIndex() != null || node.getKey() != null) {
                path = path.child(node.getIndex() != null ? node.getIndex() : String.valueOf(node.getKey()));
            }
            if (node.getKind() == ElementKind.PARAMETER) {
                String key = keys[node.as(Path.ParameterNode.class).getParameterIndex()];
                path = key == null || key.isEmpty() ? path : path.child(key);
            } else if (node.getKind() == ElementKind.PROPERTY && node.getName() != null) {
                Field field = Fields.named(violation.getLeafBean().getClass(), node.getName());
                path = path.child(field != null ? types.keyOf(field) : node.getName());
            }
        }
        return path;
    }
}
