package dev.agenttools.internal.method;

import dev.agenttools.internal.engine.BoundArguments;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.DirectCall;
import dev.agenttools.internal.engine.Services;
import java.lang.reflect.Array;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import reactor.core.publisher.Mono;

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
        ToolMethod declared = Objects.requireNonNull(scanner.find(type, invocation.getMethod()));
        Advised advised = new Advised(tools.get().toolFor(declared), (ProxyMethodInvocation) invocation);
        Ticket ticket = Ticket.redeem(advised.method());
        return ticket != null ? forRegistry(advised, ticket) : direct(advised);
    }

    private static @Nullable Object forRegistry(Advised advised, Ticket ticket) throws Throwable {
        Call call = ticket.call();
        CompletableFuture<@Nullable Object> answer = advised.guard(call, ticket.arguments(), value -> value);
        if (ticket.arguments() != null) {
            // No advice is ahead to look at the return value, so the registry takes the answer and nobody waits here.
            ticket.answer(answer);
            Class<?> returned = advised.invocation().getMethod().getReturnType();
            return returned.isPrimitive() && returned != void.class
                    ? Array.get(Array.newInstance(returned, 1), 0)
                    : null;
        }
        return switch (advised.method().returns()) {
            case VALUE -> call.await(answer);
            case FUTURE -> answer;
            case MONO -> Monos.of(answer);
        };
    }

    private @Nullable Object direct(Advised advised) throws Throwable {
        if (advised.invocation().getUserAttribute(SecuredCallAdvisor.REACHED) != null) {
            advised.invocation().setUserAttribute(SecuredCallAdvisor.REACHED, true);
        }
        return switch (advised.method().returns()) {
            case VALUE -> directCall(advised, value -> value).value();
            case FUTURE -> directCall(advised, value -> value).future();
            case MONO ->
                Monos.perSubscriber(result -> directCall(advised, result).future());
        };
    }

    private DirectCall directCall(Advised advised, UnaryOperator<@Nullable Object> result) {
        return new DirectCall(
                services.get(),
                advised.method().tool(),
                advised.invocation().getMethod(),
                advised.method().contextIn(advised.invocation().getArguments()),
                call -> advised.guard(call, null, result));
    }

    /** A call that has reached the advice. */
    private record Advised(MethodTool method, ProxyMethodInvocation invocation) {

        CompletableFuture<@Nullable Object> guard(
                Call call, @Nullable BoundArguments bound, UnaryOperator<@Nullable Object> result) {
            @Nullable Object[] arguments = invocation.getArguments();
            call.expect(method.valueType());
            return method.tool().guard(call, invocation.getThis(), arguments, context -> {
                @Nullable Object[] values = bound == null ? arguments : bound.forAttempt(arguments);
                // Each attempt needs a clone, or the second would skip the transaction advice. It is exposed again
                // because AspectJ advice looks for it on the thread that it runs on.
                MethodInvocation attempt = invocation.invocableClone(method.withContext(values, context));
                return result.apply(ExposeInvocationInterceptor.INSTANCE.invoke(attempt));
            });
        }
    }

    /** Loaded only for a tool that returns a {@code Mono}. */
    private static final class Monos {

        static Object of(CompletableFuture<@Nullable Object> answer) {
            return Mono.fromFuture(answer);
        }

        /** Makes a call for each subscription, and passes the subscriber's context on to the tool's own Mono. */
        static Object perSubscriber(
                Function<UnaryOperator<@Nullable Object>, CompletableFuture<@Nullable Object>> start) {
            return Mono.deferContextual(context -> Mono.fromFuture(
                    start.apply(value -> value instanceof Mono<?> mono ? mono.contextWrite(context) : value)));
        }
    }
}
