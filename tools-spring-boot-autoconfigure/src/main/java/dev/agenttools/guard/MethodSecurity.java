package dev.agenttools.guard;

import dev.agenttools.ToolExecutionContext;
import java.lang.reflect.Method;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.util.SimpleMethodInvocation;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Asks a tool's {@code @PreAuthorize} ahead of any call, so that the tool can be left out of a list. It only ever
 * hides: each call is still decided by the proxy. It is safe to use without Spring Security.
 */
public final class MethodSecurity {

    private static final boolean PRESENT = ClassUtils.isPresent(
            "org.springframework.security.access.prepost.PreAuthorize", MethodSecurity.class.getClassLoader());

    /** The application's own interceptor knows its role hierarchy, prefix and expression handler. */
    private static final String INTERCEPTOR = "preAuthorizeAuthorizationMethodInterceptor";

    private final BeanFactory beans;
    private final String beanName;
    private final Method method;
    private final SingletonSupplier<Boolean> decidable;

    public MethodSecurity(BeanFactory beans, String beanName, Class<?> type, Method method) {
        this.beans = beans;
        this.beanName = beanName;
        this.method = method;
        this.decidable = SingletonSupplier.of(
                () -> PRESENT && beans.containsBean(INTERCEPTOR) && Present.needsNoArguments(type, method));
    }

    /** Takes note of this thread's authentication, since a toolbox may be listed later on another thread. */
    public static Caller callerFor(ToolExecutionContext context) {
        return PRESENT ? Present.callerFor(context) : BooleanSupplier::getAsBoolean;
    }

    /** Whether the caller is refused whatever the arguments. */
    public boolean deniesAlways(Caller caller) {
        return decidable.obtain() && caller.ask(this::denies);
    }

    private boolean denies() {
        try {
            Present.rehearse((MethodInterceptor) beans.getBean(INTERCEPTOR), beans.getBean(beanName), method);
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

        static boolean needsNoArguments(Class<?> type, Method method) {
            PreAuthorize rule = AnnotatedElementUtils.findMergedAnnotation(method, PreAuthorize.class);
            if (rule == null) {
                rule = AnnotatedElementUtils.findMergedAnnotation(type, PreAuthorize.class);
            }
            // Arguments are variables, and the placeholder of a template could stand for one.
            return rule != null && !rule.value().contains("#") && !rule.value().contains("{");
        }

        static Caller callerFor(ToolExecutionContext context) {
            Authentication noted = SecurityContextHolder.getContext().getAuthentication();
            return question -> {
                Supplier<Boolean> answer = () -> SpringSecurity.runFor(context, question::getAsBoolean);
                if (noted == null) {
                    return answer.get();
                }
                SecurityContext original = SecurityContextHolder.getContext();
                SecurityContextHolder.setContext(new SecurityContextImpl(noted));
                try {
                    return answer.get();
                } finally {
                    SecurityContextHolder.setContext(original);
                }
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
