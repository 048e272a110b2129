package dev.agenttools.internal.method;

import dev.agenttools.internal.engine.AttemptRunner;
import dev.agenttools.internal.engine.Body;
import dev.agenttools.internal.engine.BoundArguments;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Deadline;
import dev.agenttools.internal.engine.Futures;
import dev.agenttools.internal.engine.History;
import dev.agenttools.internal.engine.Invoker;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.security.MethodSecurity;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;

/** Calls a tool's bean, which is fetched for each call, so that scopes and method security apply. */
final class BeanInvoker implements Invoker {

    private final AdvisedMethod method;
    private final ConfigurableListableBeanFactory beans;
    private final String beanName;
    private final AttemptRunner runner;
    private final BooleanSupplier started;
    private final boolean prototype;
    private final MethodSecurity security;
    private volatile @Nullable ProxyShape shape;

    BeanInvoker(
            AdvisedMethod method,
            ConfigurableListableBeanFactory beans,
            String beanName,
            AttemptRunner runner,
            BooleanSupplier started) {
        this.method = method;
        this.beans = beans;
        this.beanName = beanName;
        this.runner = runner;
        this.started = started;
        this.prototype = beans.containsBeanDefinition(beanName)
                && beans.getMergedBeanDefinition(beanName).isPrototype();
        this.security = new MethodSecurity(beans, beanName, method.type(), method.method());
    }

    @Override
    public boolean isVoid() {
        return method.isVoid();
    }

    @Override
    public ResolvableType resultType() {
        return method.valueType();
    }

    @Override
    public Object target() {
        return beans.getBean(beanName);
    }

    @Override
    public boolean deniesAlways() {
        return security.deniesAlways();
    }

    @Override
    public Outcome invoke(Call call, BoundArguments bound) throws Throwable {
        BoundArguments arguments = method.authenticated().inject(bound, call.context());
        Object bean = fetch(call);
        ProxyShape proxy = shapeOf(bean);
        Body.Code code = (values, context) ->
                method.binder().invoke(bean, proxy.invocable(), method.withContext(values, context));
        if (!proxy.guarded()) {
            return runner.guard(call.withBody(new Body(arguments, bean, method.valueType(), code)));
        }
        try (Ticket ticket = new Ticket(method, call, arguments, proxy.hasAdviceAhead())) {
            Outcome advised = outcomeOf(call, code, arguments);
            Outcome guarded = ticket.outcome();
            if (guarded == null) {
                return advised;
            }
            if (!proxy.hasAdviceAhead()
                    || (advised.failure() != null && advised.failure().equals(guarded.failure()))) {
                return guarded;
            }
            if (advised.failure() != null && guarded instanceof Outcome.Completed unread) {
                runner.discard(unread.value());
            }
            return advised.with(guarded.history());
        }
    }

    /** What comes out of the proxy. Advice ahead of ours may answer with a future or a Mono of its own. */
    private static Outcome outcomeOf(Call call, Body.Code proxy, BoundArguments arguments) {
        try {
            CompletableFuture<@Nullable Object> result =
                    Futures.of(proxy.run(arguments.values(), call.context()), call.parent());
            Deadline deadline = call.nextDeadline();
            if (!call.await(result, deadline)) {
                result.cancel(true);
                return Outcome.failed(call.stopped(deadline, true));
            }
            return new Outcome.Completed(result.join(), History.EMPTY);
        } catch (Throwable failure) {
            return Outcome.failed(Futures.unwrap(failure));
        }
    }

    /** A constructor can hang like a tool. During start-up, though, beans are created only on the thread that asks. */
    private Object fetch(Call call) throws Throwable {
        boolean creates =
                prototype || (shape == null && !beans.containsSingleton(beanName) && beans.isSingleton(beanName));
        if (!creates || !started.getAsBoolean()) {
            return beans.getBean(beanName);
        }
        Outcome created = runner.step(call.withInline(false), call.nextDeadline(), step -> beans.getBean(beanName));
        return Objects.requireNonNull(created.valueOrThrow());
    }

    /** Learns how the bean is proxied, once for each class that it comes in. */
    ProxyShape shapeOf(Object bean) {
        ProxyShape known = shape;
        if (known == null || known.type() != bean.getClass()) {
            known = ProxyShape.of(bean, method.method());
            shape = known;
        }
        return known;
    }
}
