package dev.agenttools.internal.schema;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kotlin.reflect.KFunction;
import kotlin.reflect.KParameter;
import kotlin.reflect.KProperty;
import kotlin.reflect.KType;
import kotlin.reflect.KTypeProjection;
import kotlin.reflect.jvm.KCallablesJvm;
import kotlin.reflect.jvm.ReflectJvmMapping;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ConcurrentReferenceHashMap;

/** Nullable types and default values of Kotlin. Its classes load only once a Kotlin declaration has been met. */
public final class KotlinSupport {

    private KotlinSupport() {}

    static boolean isKotlin(Class<?> type) {
        return KotlinDetector.isKotlinReflectPresent() && KotlinDetector.isKotlinType(type);
    }

    /** The {@code KType} of a parameter or field that Kotlin declares, or null. */
    static @Nullable Object typeOf(AnnotatedElement element) {
        if (element instanceof Parameter parameter) {
            return isKotlin(parameter.getDeclaringExecutable().getDeclaringClass())
                    ? Reflection.typeOf(parameter)
                    : null;
        }
        return element instanceof Field field && isKotlin(field.getDeclaringClass()) ? Reflection.typeOf(field) : null;
    }

    static @Nullable Object contentOf(Object type) {
        return Reflection.contentOf(type);
    }

    static boolean isNullable(Object type) {
        return Reflection.isNullable(type);
    }

    public static boolean hasDefault(Parameter parameter) {
        return isKotlin(parameter.getDeclaringExecutable().getDeclaringClass()) && Reflection.hasDefault(parameter);
    }

    /**
     * Calls the method with a default in place of each null that has one. Kotlin computes them in a static method,
     * which then calls the bean, so a proxy sees the final values.
     */
    public static @Nullable Object call(Object bean, Method method, @Nullable Object[] arguments) throws Exception {
        return Reflection.call(bean, method, arguments);
    }

    private static final class Reflection {

        private static final Map<Executable, KFunction<?>> FUNCTIONS = new ConcurrentReferenceHashMap<>();

        static @Nullable Object typeOf(Parameter parameter) {
            KParameter found = find(parameter);
            return found == null ? null : found.getType();
        }

        static @Nullable Object typeOf(Field field) {
            KProperty<?> property = ReflectJvmMapping.getKotlinProperty(field);
            return property == null ? null : property.getReturnType();
        }

        static @Nullable Object contentOf(Object type) {
            List<KTypeProjection> arguments = ((KType) type).getArguments();
            return arguments.isEmpty()
                    ? null
                    : arguments.get(arguments.size() - 1).getType();
        }

        static boolean isNullable(Object type) {
            return ((KType) type).isMarkedNullable();
        }

        static boolean hasDefault(Parameter parameter) {
            KParameter found = find(parameter);
            return found != null && found.isOptional();
        }

        static @Nullable Object call(Object bean, Method method, @Nullable Object[] arguments) throws Exception {
            KFunction<?> function = functionOf(method);
            if (function == null) {
                return method.invoke(bean, arguments);
            }
            Map<KParameter, @Nullable Object> given = new HashMap<>();
            int index = 0;
            for (KParameter parameter : function.getParameters()) {
                Object value = parameter.getKind() == KParameter.Kind.INSTANCE ? bean : arguments[index++];
                if (value != null || !parameter.isOptional()) {
                    given.put(parameter, value);
                }
            }
            Object result = function.callBy(given);
            return method.getReturnType() == void.class ? null : result;
        }

        private static @Nullable KParameter find(Parameter parameter) {
            KFunction<?> function = functionOf(parameter.getDeclaringExecutable());
            if (function == null) {
                return null;
            }
            int index =
                    List.of(parameter.getDeclaringExecutable().getParameters()).indexOf(parameter);
            return function.getParameters().stream()
                    .filter(candidate -> candidate.getKind() != KParameter.Kind.INSTANCE)
                    .skip(index)
                    .findFirst()
                    .orElse(null);
        }

        private static @Nullable KFunction<?> functionOf(Executable executable) {
            KFunction<?> function = FUNCTIONS.get(executable);
            if (function == null) {
                function = executable instanceof Method method
                        ? ReflectJvmMapping.getKotlinFunction(method)
                        : ReflectJvmMapping.getKotlinFunction((Constructor<?>) executable);
                if (function != null) {
                    KCallablesJvm.setAccessible(function, true);
                    FUNCTIONS.put(executable, function);
                }
            }
            return function;
        }
    }
}
