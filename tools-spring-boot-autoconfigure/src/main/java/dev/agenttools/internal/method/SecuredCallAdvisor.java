package dev.agenttools.internal.method;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.engine.History;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.registry.Services;
import dev.agenttools.internal.security.MethodSecurity;
import dev.agenttools.internal.security.SpringSecurity;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.core.Ordered;

/**
 * Stands outside method security for a direct call, as the registry does for its own. A context that names another
 * user is thus not authorized as the thread's, and a refusal is reported, whether it comes before or after the tool.
 */
@SuppressWarnings("serial")
public final class SecuredCallAdvisor extends StaticMethodMatcherPointcutAdvisor {

    /** The attribute of an invocation that holds its {@link SecurityVerdict}. */
    static final String VERDICT = SecurityVerdict.class.getName();

    private final ToolMethodScanner scanner;
    private final Supplier<MethodTools> tools;
    private final Supplier<Services> services;

    public SecuredCallAdvisor(ToolMethodScanner scanner, Supplier<MethodTools> tools, Supplier<Services> services) {
        this.scanner = scanner;
        this.tools = tools;
        this.services = services;
        setOrder(Ordered.HIGHEST_PRECEDENCE + 1000);
        setClassFilter(type -> !scanner.scan(type).isEmpty());
        setAdvice((MethodInterceptor) invocation -> invoke((ProxyMethodInvocation) invocation));
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        ToolMethod tool = scanner.find(targetClass, method);
        return tool != null && MethodSecurity.isDeclared(tool.type(), tool.method());
    }

    private @Nullable Object invoke(ProxyMethodInvocation invocation) throws Throwable {
        Class<?> type = Objects.requireNonNull(invocation.getThis()).getClass();
        AdvisedMethod method =
                tools.get().advisedMethod(Objects.requireNonNull(scanner.find(type, invocation.getMethod())));
        if (Ticket.isHeldFor(method)) {
            return invocation.proceed();
        }
        ToolExecutionContext context = method.contextIn(invocation.getArguments());
        Supplier<SecurityVerdict> verdicts = () -> new SecurityVerdict(
                denial -> new DirectCall(services.get(), method.tool(), invocation.getMethod(), context, null)
                        .reportRefusal(denial));
        SecurityVerdict verdict = verdicts.get();
        invocation.setUserAttribute(VERDICT, verdict);
        Outcome outcome = SpringSecurity.runFor(
                Objects.requireNonNullElse(context, ToolExecutionContext.empty()), () -> proceed(invocation));
        verdict.settle(outcome.failure());
        Object value = outcome.valueOrThrow();
        return value != null && method.returns() == AdvisedMethod.Returns.MONO
                ? Monos.withVerdicts(value, method, verdicts)
                : value;
    }

    private static Outcome proceed(MethodInvocation invocation) {
        try {
            return new Outcome.Completed(invocation.proceed(), History.EMPTY);
        } catch (Throwable failure) {
            return Outcome.failed(failure);
        }
    }
}
