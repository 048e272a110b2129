package dev.agenttools.internal.method;

import dev.agenttools.internal.registry.Services;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.aopalliance.aop.Advice;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.core.Ordered;

/**
 * Puts the guards on tool methods: inside method security, so that a cache hit is still authorized, and outside
 * transactions, so that each attempt has its own.
 */
public final class ToolAdvisor implements PointcutAdvisor, Ordered {

    /** Spring Security's advice has orders below this, and Spring's transaction and cache advice the highest. */
    private static final int ORDER = 1000;

    private final StaticMethodMatcherPointcut pointcut;
    private final Advice advice;

    /** An advisor is created before all other beans, so it fetches the rest at the first call. */
    public ToolAdvisor(ToolMethodScanner scanner, Supplier<MethodTools> tools, Supplier<Services> services) {
        this.advice = new ToolAdvice(scanner, tools, services);
        this.pointcut = new StaticMethodMatcherPointcut() {
            @Override
            public boolean matches(Method method, Class<?> targetClass) {
                return scanner.find(targetClass, method) != null;
            }
        };
        pointcut.setClassFilter(type -> !scanner.scan(type).isEmpty());
    }

    @Override
    public Pointcut getPointcut() {
        return pointcut;
    }

    @Override
    public Advice getAdvice() {
        return advice;
    }

    @Override
    public int getOrder() {
        return ORDER;
    }
}
