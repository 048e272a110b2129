package dev.agenttools.internal.approval;

import java.math.BigDecimal;
import java.net.URI;
import java.util.Arrays;
import java.util.Collection;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.expression.AccessException;
import org.springframework.expression.BeanResolver;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.MethodExecutor;
import org.springframework.expression.MethodResolver;
import org.springframework.expression.OperatorOverloader;
import org.springframework.expression.PropertyAccessor;
import org.springframework.expression.TypeComparator;
import org.springframework.expression.TypeConverter;
import org.springframework.expression.TypeLocator;
import org.springframework.expression.TypedValue;
import org.springframework.expression.spel.ast.Operator;
import org.springframework.expression.spel.support.DataBindingMethodResolver;
import org.springframework.expression.spel.support.DataBindingPropertyAccessor;
import org.springframework.expression.spel.support.SimpleEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeComparator;
import org.springframework.util.Assert;
import org.springframework.util.ObjectUtils;
import org.springframework.util.StringUtils;

/**
 * A read-only {@link SimpleEvaluationContext} on one call's arguments, without the ways in which SpEL is quietly
 * false: there, null is less than any amount, {@code price * count} overflows, and an enum never equals its name.
 */
final class ConditionContext implements EvaluationContext {

    private static final EvaluationContext SIMPLE = SimpleEvaluationContext.forPropertyAccessors(new Reader())
            .withMethodResolvers(ConditionContext::byValue, DataBindingMethodResolver.forInstanceMethodInvocation())
            .withAssignmentDisabled()
            .build();

    private static final TypeComparator STRICT = new StandardTypeComparator() {
        @Override
        public boolean canCompare(@Nullable Object left, @Nullable Object right) {
            // Only == and != ask, and to them a missing value is simply unequal.
            return left != null && right != null && super.canCompare(left, right);
        }

        @Override
        public int compare(@Nullable Object left, @Nullable Object right) {
            Assert.state(left != null && right != null, "A missing value is neither more nor less than another");
            return super.compare(left, right);
        }
    };

    private final Arguments arguments;

    ConditionContext(Map<String, @Nullable Object> arguments) {
        this.arguments = new Arguments(arguments);
    }

    @Override
    public TypedValue getRootObject() {
        return new TypedValue(arguments);
    }

    @Override
    public @Nullable Object lookupVariable(String name) {
        return plain(arguments.values().get(name));
    }

    @Override
    public void setVariable(String name, @Nullable Object value) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isAssignmentEnabled() {
        return false;
    }

    @Override
    public TypeComparator getTypeComparator() {
        return STRICT;
    }

    @Override
    public List<PropertyAccessor> getPropertyAccessors() {
        return SIMPLE.getPropertyAccessors();
    }

    @Override
    public List<MethodResolver> getMethodResolvers() {
        return SIMPLE.getMethodResolvers();
    }

    @Override
    public @Nullable BeanResolver getBeanResolver() {
        return null;
    }

    @Override
    public TypeLocator getTypeLocator() {
        return SIMPLE.getTypeLocator();
    }

    @Override
    public TypeConverter getTypeConverter() {
        return SIMPLE.getTypeConverter();
    }

    @Override
    public OperatorOverloader getOperatorOverloader() {
        return SIMPLE.getOperatorOverloader();
    }

    /** Makes {@code contains} and {@code equals} compare numbers as {@code ==} does, whatever their type and scale. */
    private static @Nullable MethodExecutor byValue(
            EvaluationContext context, Object target, String name, List<TypeDescriptor> types) {
        boolean compares = target instanceof Collection ? name.equals("contains") : name.equals("equals");
        if (!compares || types.size() != 1) {
            return null;
        }
        return (same, on, values) -> {
            Collection<?> all = on instanceof Collection<?> items ? items : List.of(on);
            boolean found = all.stream().anyMatch(item -> Operator.equalityCheck(same, item, values[0]));
            Assert.state(found || all.stream().noneMatch(item -> isNearMiss(same, item, values[0])), "Nearly equal");
            return new TypedValue(found);
        };
    }

    /** Whether two values are unequal only in type or spelling, as 4711 and '4711', or PROD and 'prod'. */
    static boolean isNearMiss(EvaluationContext context, @Nullable Object left, @Nullable Object right) {
        return left != null
                && right != null
                && !(left instanceof Number && right instanceof Number)
                && !Operator.equalityCheck(context, left, right)
                && letters(left).equalsIgnoreCase(letters(right));
    }

    private static String letters(Object value) {
        return StringUtils.deleteAny(value.toString(), "_- ");
    }

    /** A value as a condition spells it: a number is exact, and what JSON writes as a name is that text. */
    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Optional<?> optional) {
            return plain(optional.orElse(null));
        }
        if (value instanceof Number) {
            return new BigDecimal(value.toString());
        }
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        if (value instanceof Character || value instanceof UUID || value instanceof URI || value instanceof Currency) {
            return value.toString();
        }
        if (value != null && value.getClass().isArray()) {
            return plain(Arrays.asList(ObjectUtils.toObjectArray(value)));
        }
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> plain = new HashMap<>();
            map.forEach((key, item) -> plain.put(key instanceof Number ? key : plain(key), plain(item)));
            return plain;
        }
        return value instanceof Collection<?> items
                ? items.stream().<@Nullable Object>map(ConditionContext::plain).toList()
                : value;
    }

    private record Arguments(Map<String, @Nullable Object> values) {}

    /** Reads an argument, a key of a map, or a property of a record or bean. */
    private static final class Reader implements PropertyAccessor {

        private final PropertyAccessor properties = DataBindingPropertyAccessor.forReadOnlyAccess();

        @Override
        public Class<?> @Nullable [] getSpecificTargetClasses() {
            return null;
        }

        @Override
        public boolean canRead(EvaluationContext context, @Nullable Object target, String name) throws AccessException {
            return target instanceof Map<?, ?> map
                    ? map.containsKey(name)
                    : target instanceof Arguments || properties.canRead(context, target, name);
        }

        @Override
        public TypedValue read(EvaluationContext context, @Nullable Object target, String name) throws AccessException {
            Object source = target instanceof Arguments root ? root.values() : target;
            return new TypedValue(plain(
                    source instanceof Map<?, ?> map
                            ? map.get(name)
                            : properties.read(context, source, name).getValue()));
        }

        @Override
        public boolean canWrite(EvaluationContext context, @Nullable Object target, String name) {
            return false;
        }

        @Override
        public void write(EvaluationContext context, @Nullable Object target, String name, @Nullable Object value) {
            throw new UnsupportedOperationException();
        }
    }
}
