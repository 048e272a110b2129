package dev.agenttools.internal.method;

import dev.agenttools.internal.engine.BoundArguments;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Futures;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.engine.ToolEntry;
import dev.agenttools.internal.security.MethodSecurity;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Enters a tool by calling its bean, which is fetched for each call, so that scopes and method security apply. */
final class MethodEntry implements ToolEntry {

    private final MethodTool method;
    private final ConfigurableListableBeanFactory beans;
    private final BooleanSupplier started;
    private final boolean prototype;
    private final String beanName;
    private final MethodSecurity security;
    private volatile @Nullable ProxyShape shape;

    MethodEntry(MethodTool method, ConfigurableListableBeanFactory beans, String beanName, BooleanSupplier started) {
        this.started = started;
        this.prototype = beans.containsBeanDefinition(beanName)
                && beans.getMergedBeanDefinition(beanName).isPrototype();
        this.method = method;
        this.beans = beans;
        this.beanName = beanName;
        this.security = new MethodSecurity(beans, beanName, method.type(), method.method());
    }

    @Override
    public Tool tool() {
        return method.tool();
    }

    @Override
    public boolean isVoid() {
        return method.isVoid();
    }

    @Override
    public boolean deniesAlways(MethodSecurity.Caller caller) {
        return security.deniesAlways(caller);
    }

    @Override
    public boolean blocks() {
        // Advice ahead of ours, such as @PostFilter, needs the value on its own stack.
        ProxyShape known = shape;
        return known == null || prototype || known.hasAdviceAhead() || tool().guardsBlock();
    }

    @Override
    public CompletableFuture<@Nullable Object> enter(Call call, String argumentsJson) throws Throwable {
        BoundArguments arguments = new BoundArguments(method.binder(), argumentsJson);
        Object bean = fetch(call);
        ProxyShape proxy = shapeOf(bean);
        if (!proxy.guarded()) {
            return tool().guard(
                            call,
                            bean,
                            arguments.values(),
                            context -> method.binder()
                                    .invoke(
                                            bean,
                                            proxy.invocable(),
                                            method.withContext(arguments.forAttempt(), context)));
        }
        try (Ticket ticket = Ticket.issue(method, call, proxy.hasAdviceAhead() ? null : arguments)) {
            Object value = method.binder()
                    .invoke(bean, proxy.invocable(), method.withContext(arguments.values(), call.context()));
            CompletableFuture<@Nullable Object> answer = ticket.answer();
            return answer != null ? answer : Futures.of(value);
        }
    }

    /** A constructor can hang like a tool. During start-up, though, beans are created only on the thread that asks. */
    private Object fetch(Call call) throws Throwable {
        boolean creates =
                prototype || (shape == null && !beans.containsSingleton(beanName) && beans.isSingleton(beanName));
        if (!creates || !started.getAsBoolean()) {
            return beans.getBean(beanName);
        }
        Object bean =
                call.<@Nullable Object>await(tool().timeoutGuard().read(call, context -> beans.getBean(beanName)));
        return Objects.requireNonNull(bean);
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
