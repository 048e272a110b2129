package dev.agenttools.internal.method;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.engine.DirectCall;
import dev.agenttools.internal.engine.Services;
import dev.agenttools.internal.security.MethodSecurity;
import dev.agenttools.internal.security.SpringSecurity;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.core.Ordered;

/**
 * Stands outside method security for a direct call, as the registry does for its own. A context that names another
 * user is thus not authorized as the thread's, and a call that is refused before the guards is still reported.
 */
@SuppressWarnings("serial")
public final class SecuredCallAdvisor extends StaticMethodMatcherPointcutAdvisor {

    /** Marks an invocation that got as far as the guards, which report it themselves. */
    static final String REACHED = SecuredCallAdvisor.class.getName();

    private final ToolMethodScanner scanner;
    private final Supplier<MethodTools> tools;
    private final Supplier<Services> services;

    public SecuredCallAdvisor(ToolMethodScanner scanner, Supplier<MethodTools> tools, Supplier<Services> services) {
        this.scanner = scanner;
        this.tools = tools;
        this.services = services;
        setOrder(Ordered.HIGHEST_PRECEDENCE + 1000);
        setClassFilter(type -> !scanner.scan(type).isEmpty());
        setAdvice((MethodInterceptor) this::invoke);
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        ToolMethod tool = scanner.find(targetClass, method);
        return tool != null && MethodSecurity.isDeclared(tool.type(), tool.method());
    }

    private @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Class<?> type = Objects.requireNonNull(invocation.getThis()).getClass();
        MethodTool tool = tools.get().toolFor(Objects.requireNonNull(scanner.find(type, invocation.getMethod())));
        if (Ticket.isHeldFor(tool)) {
            return invocation.proceed();
        }
        ToolExecutionContext context = tool.contextIn(invocation.getArguments());
        ProxyMethodInvocation marked = (ProxyMethodInvocation) invocation;
        marked.setUserAttribute(REACHED, false);
        Outcome outcome = SpringSecurity.runFor(
                Objects.requireNonNullElse(context, ToolExecutionContext.empty()), () -> proceed(invocation));
        Throwable failure = outcome.failure();
        if (failure == null) {
            return outcome.value();
        }
        if (SpringSecurity.isDenial(failure) && Boolean.FALSE.equals(marked.getUserAttribute(REACHED))) {
            new DirectCall(
                            services.get(),
                            tool.tool(),
                            invocation.getMethod(),
                            context,
                            call -> CompletableFuture.<@Nullable Object>failedFuture(failure))
                    .report();
        }
        throw failure;
    }

    private static Outcome proceed(MethodInvocation invocation) {
        try {
            return new Outcome(invocation.proceed(), null);
        } catch (Throwable failure) {
            return new Outcome(null, failure);
        }
    }

    private record Outcome(@Nullable Object value, @Nullable Throwable failure) {}
}
