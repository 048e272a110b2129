package dev.agenttools.internal.schema;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import kotlin.jvm.JvmClassMappingKt;
import kotlin.reflect.KClass;
import kotlin.reflect.KFunction;
import kotlin.reflect.KParameter;
import kotlin.reflect.KProperty;
import kotlin.reflect.KType;
import kotlin.reflect.KTypeProjection;
import kotlin.reflect.full.KClasses;
import kotlin.reflect.jvm.KCallablesJvm;
import kotlin.reflect.jvm.ReflectJvmMapping;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ConcurrentReferenceHashMap;
import org.springframework.util.ReflectionUtils;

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

    /** The name in the source. Kotlin adds a suffix to the JVM name of a function that takes a value class. */
    public static String nameOf(Method method) {
        return isKotlin(method.getDeclaringClass()) ? Reflection.nameOf(method) : method.getName();
    }

    /** Runs a value class's {@code init} block, which a JVM method that takes the unboxed value would skip. */
    static Consumer<Object> valueClassCheck(Parameter parameter) {
        return isKotlin(parameter.getDeclaringExecutable().getDeclaringClass())
                ? Reflection.valueClassCheck(parameter)
                : value -> {};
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

        static String nameOf(Method method) {
            // Only a mangled name is replaced, so that one given by @JvmName stays.
            KFunction<?> function = method.getName().contains("-") ? functionOf(method) : null;
            return function != null ? function.getName() : method.getName();
        }

        static Consumer<Object> valueClassCheck(Parameter parameter) {
            KParameter found = find(parameter);
            if (found == null || !(found.getType().getClassifier() instanceof KClass<?> type) || !type.isValue()) {
                return value -> {};
            }
            if (JvmClassMappingKt.getJavaClass(type).getName().startsWith("kotlin.")) {
                throw new InvalidDeclarationException(
                        "Kotlin's " + type.getSimpleName() + " is passed as raw bits, which a model cannot know.",
                        "Use a signed number or java.time.Duration.");
            }
            return value -> box(value, found.getType());
        }

        /** Wraps a value in its value class, as Kotlin's reflection expects it. Any other value stays as it is. */
        private static @Nullable Object box(@Nullable Object value, KType declared) {
            if (value == null
                    || !(declared.getClassifier() instanceof KClass<?> type)
                    || !type.isValue()
                    || type.isInstance(value)) {
                return value;
            }
            KFunction<?> constructor = Objects.requireNonNull(KClasses.getPrimaryConstructor(type));
            KCallablesJvm.setAccessible(constructor, true);
            try {
                return construct(
                        constructor,
                        box(value, constructor.getParameters().get(0).getType()));
            } catch (InvocationTargetException ex) {
                ReflectionUtils.handleInvocationTargetException(ex);
                throw new IllegalStateException(ex);
            }
        }

        /** Kotlin throws the checked exception without declaring it. */
        private static Object construct(KFunction<?> constructor, @Nullable Object value)
                throws InvocationTargetException {
            return constructor.call(value);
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
                    given.put(parameter, box(value, parameter.getType()));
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
