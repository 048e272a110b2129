package dev.agenttools.internal.binding;

import dev.agenttools.internal.repair.ArgumentLimits;
import dev.agenttools.internal.schema.KotlinSupport;
import dev.agenttools.internal.schema.Signature;
import dev.agenttools.internal.schema.TypeShapes;
import dev.agenttools.internal.validation.ConstraintCheck;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** The binder of a bean's method. */
final class InvokingBinder extends TypedBinder implements MethodBinder {

    private final Method method;
    private final Class<?> beanType;
    private final boolean hasKotlinDefaults;
    private final Map<Integer, List<Parameter>> authenticated;

    InvokingBinder(
            Method method,
            Class<?> beanType,
            TypeShapes types,
            Signature signature,
            ArgumentLimits limits,
            BindingRules rules,
            @Nullable ConstraintCheck constraints) {
        super(types, signature, limits, rules, constraints);
        this.method = method;
        this.beanType = beanType;
        this.authenticated = signature.authenticated();
        this.hasKotlinDefaults = Arrays.stream(method.getParameters()).anyMatch(KotlinSupport::hasDefault);
    }

    @Override
    public Method method() {
        return method;
    }

    @Override
    public Class<?> beanType() {
        return beanType;
    }

    @Override
    public Map<Integer, List<Parameter>> authenticatedParameters() {
        return authenticated;
    }

    @Override
    public @Nullable Object invoke(Object bean, Method invocable, @Nullable Object[] arguments) throws Throwable {
        try {
            ReflectionUtils.makeAccessible(invocable);
            return hasKotlinDefaults
                    ? KotlinSupport.call(bean, invocable, arguments)
                    : invocable.invoke(bean, arguments);
        } catch (InvocationTargetException ex) {
            throw ex.getTargetException();
        }
    }
}
