package dev.agenttools.internal.method;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.engine.Body;
import dev.agenttools.internal.engine.BoundArguments;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.journal.Recording;
import dev.agenttools.internal.registry.Execution;
import dev.agenttools.internal.registry.Services;
import java.lang.reflect.Array;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;

/** Takes each call of a tool method through its guards, whether the registry made it or Java code. */
final class ToolAdvice implements MethodInterceptor {

    private final ToolMethodScanner scanner;
    private final Supplier<MethodTools> tools;
    private final Supplier<Services> services;

    ToolAdvice(ToolMethodScanner scanner, Supplier<MethodTools> tools, Supplier<Services> services) {
        this.scanner = scanner;
        this.tools = tools;
        this.services = services;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Class<?> type = Objects.requireNonNull(invocation.getThis()).getClass();
        AdvisedMethod method =
                tools.get().advisedMethod(Objects.requireNonNull(scanner.find(type, invocation.getMethod())));
        Ticket ticket = Ticket.redeem(method);
        return ticket != null
                ? forRegistry(method, (ProxyMethodInvocation) invocation, ticket)
                : direct(method, (ProxyMethodInvocation) invocation);
    }

    private @Nullable Object forRegistry(AdvisedMethod method, ProxyMethodInvocation invocation, Ticket ticket)
            throws Throwable {
        Body body = body(method, invocation, ticket.arguments(invocation.getArguments()), value -> value);
        Outcome outcome = services.get().runner().guard(ticket.call().withBody(body));
        ticket.setOutcome(outcome);
        if (!ticket.hasAdviceAhead()) {
            // Nobody looks at the return value, since the registry takes the outcome from the ticket.
            Class<?> returned = invocation.getMethod().getReturnType();
            return returned.isPrimitive() && returned != void.class
                    ? Array.get(Array.newInstance(returned, 1), 0)
                    : null;
        }
        if (method.returns() == AdvisedMethod.Returns.VALUE) {
            return outcome.valueOrThrow();
        }
        Throwable failure = outcome.failure();
        CompletableFuture<@Nullable Object> done = failure == null
                ? CompletableFuture.completedFuture(outcome.valueOrThrow())
                : CompletableFuture.failedFuture(failure);
        return method.returns() == AdvisedMethod.Returns.MONO ? Monos.of(done) : done;
    }

    private @Nullable Object direct(AdvisedMethod method, ProxyMethodInvocation invocation) throws Throwable {
        method.checkDirectCall();
        SecurityVerdict verdict = (SecurityVerdict) invocation.getUserAttribute(SecuredCallAdvisor.VERDICT);
        return switch (method.returns()) {
            case VALUE -> begin(method, invocation, verdict).value(route(method, invocation, value -> value));
            case FUTURE -> begin(method, invocation, verdict).future(route(method, invocation, value -> value));
            case MONO ->
                Monos.perSubscriber(
                        method,
                        (own, result) -> begin(method, invocation, own).future(route(method, invocation, result)));
        };
    }

    private DirectCall begin(AdvisedMethod method, MethodInvocation invocation, @Nullable SecurityVerdict verdict) {
        ToolExecutionContext context = method.contextIn(invocation.getArguments());
        return new DirectCall(services.get(), method.tool(), invocation.getMethod(), context, verdict);
    }

    private Execution.Route route(
            AdvisedMethod method, ProxyMethodInvocation invocation, UnaryOperator<@Nullable Object> result) {
        BoundArguments arguments = BoundArguments.of(method.binder(), invocation.getArguments());
        return call -> {
            BoundArguments passed = method.authenticated().asPassed(arguments, call.context());
            Recording.of(call).setArguments(passed);
            return services.get().runner().guard(call.withBody(body(method, invocation, passed, result)));
        };
    }

    private static Body body(
            AdvisedMethod method,
            ProxyMethodInvocation invocation,
            BoundArguments arguments,
            UnaryOperator<@Nullable Object> result) {
        return new Body(arguments, invocation.getThis(), method.valueType(), (values, context) -> {
            // Each attempt needs a clone, or the second would skip the transaction advice. It is exposed again
            // because AspectJ advice looks for it on the thread that it runs on.
            MethodInvocation attempt = invocation.invocableClone(method.withContext(values, context));
            return result.apply(ExposeInvocationInterceptor.INSTANCE.invoke(attempt));
        });
    }
}
