package dev.agenttools.internal.security;

import dev.agenttools.ToolExecutionContext;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.Authentication;
import org.springframework.security.util.SimpleMethodInvocation;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Asks a tool's method security ahead of any call, so that the tool can be left out of a list. It only ever
 * hides: each call is still decided by the proxy. It is safe to use without Spring Security.
 */
public final class MethodSecurity {

    private static final boolean PRESENT = ClassUtils.isPresent(
            "org.springframework.security.access.prepost.PreAuthorize", MethodSecurity.class.getClassLoader());

    private final BeanFactory beans;
    private final String beanName;
    private final Method method;

    /** The beans that can decide without arguments. They know the application's role hierarchy and prefix. */
    private final SingletonSupplier<List<String>> interceptors;

    public MethodSecurity(BeanFactory beans, String beanName, Class<?> type, Method method) {
        this.beans = beans;
        this.beanName = beanName;
        this.method = method;
        this.interceptors = SingletonSupplier.of(() -> PRESENT && isDeclared(type, method)
                ? Present.decidable(type, method).filter(beans::containsBean).toList()
                : List.<String>of());
    }

    /** Whether the method or its class has an annotation of method security. */
    public static boolean isDeclared(Class<?> type, Method method) {
        return Stream.<AnnotatedElement>of(method, type)
                .flatMap(element -> MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY).stream())
                .map(annotation -> annotation.getType().getName())
                .anyMatch(name -> name.startsWith("org.springframework.security.access.")
                        || name.startsWith("jakarta.annotation.security."));
    }

    /** Takes note of this thread's authentication, since a toolbox may be listed later on another thread. */
    public static Caller callerFor(ToolExecutionContext context) {
        return PRESENT ? Present.callerFor(context) : BooleanSupplier::getAsBoolean;
    }

    /** Whether the current thread's user is refused whatever the arguments. */
    public boolean deniesAlways() {
        try {
            for (String interceptor : interceptors.obtain()) {
                Present.rehearse((MethodInterceptor) beans.getBean(interceptor), beans.getBean(beanName), method);
            }
            return false;
        } catch (Throwable failure) {
            return SpringSecurity.isDenial(failure);
        }
    }

    /** Someone for whom tools are listed. */
    @FunctionalInterface
    public interface Caller {

        /** Answers a question with the authentication that a call of theirs would have. */
        boolean ask(BooleanSupplier question);
    }

    private static final class Present {

        static Stream<String> decidable(Class<?> type, Method method) {
            Stream<String> rules = needsNoArguments(type, method) ? Stream.of("preAuthorize") : Stream.of();
            return Stream.concat(rules, Stream.of("secured", "jsr250"))
                    .map(rule -> rule + "AuthorizationMethodInterceptor");
        }

        static boolean needsNoArguments(Class<?> type, Method method) {
            PreAuthorize rule = AnnotatedElementUtils.findMergedAnnotation(method, PreAuthorize.class);
            if (rule == null) {
                rule = AnnotatedElementUtils.findMergedAnnotation(type, PreAuthorize.class);
            }
            // Arguments are variables, and the placeholder of a template could stand for one.
            return rule != null && !rule.value().contains("#") && !rule.value().contains("{");
        }

        static Caller callerFor(ToolExecutionContext context) {
            Authentication noted = SpringSecurity.Present.authentication();
            return question -> {
                Supplier<Boolean> answer = () -> SpringSecurity.runFor(context, question::getAsBoolean);
                return noted == null ? answer.get() : SpringSecurity.Present.runAs(noted, answer);
            };
        }

        static void rehearse(MethodInterceptor interceptor, Object bean, Method method) throws Throwable {
            interceptor.invoke(new SimpleMethodInvocation(bean, method, new Object[method.getParameterCount()]) {
                @Override
                public Object proceed() {
                    return this;
                }
            });
        }
    }
}
