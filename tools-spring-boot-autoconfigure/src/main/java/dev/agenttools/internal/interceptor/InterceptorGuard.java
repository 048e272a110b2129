package dev.agenttools.internal.interceptor;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolInterceptor;
import dev.agenttools.ToolInvocation;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Futures;
import dev.agenttools.internal.engine.Guard;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Runs one of the application's interceptors, and holds it to the rules. */
public final class InterceptorGuard implements Guard {

    private final String beanName;
    private final ToolInterceptor interceptor;

    public InterceptorGuard(String beanName, ToolInterceptor interceptor) {
        this.beanName = beanName;
        this.interceptor = interceptor;
    }

    /** Whether the interceptor wants this tool's calls. */
    public boolean appliesTo(ToolDefinition tool) {
        return interceptor.appliesTo(tool);
    }

    @Override
    public CompletableFuture<@Nullable Object> intercept(Call call, Chain chain) throws Throwable {
        Invocation invocation = new Invocation(call, chain);
        try {
            Object value = interceptor.intercept(invocation);
            return CompletableFuture.completedFuture(checked(call, value));
        } catch (Throwable failure) {
            call.body().discard(invocation.value);
            throw failure;
        } finally {
            invocation.spent.set(true);
        }
    }

    @Override
    public boolean blocks() {
        return true;
    }

    @Override
    public String name() {
        return "interceptor " + beanName;
    }

    private @Nullable Object checked(Call call, @Nullable Object value) {
        Class<?> expected = call.valueType();
        if (expected == void.class || expected == Void.class) {
            return null;
        }
        if (value != null && Futures.isDeferred(value.getClass())) {
            throw broke(call, "returned a future instead of its value");
        }
        if (!ClassUtils.isAssignableValue(expected, value)) {
            String actual = value == null ? "null" : ClassUtils.getShortName(value.getClass());
            throw broke(call, "returned " + actual + " instead of " + expected.getSimpleName());
        }
        return value;
    }

    private ToolException broke(Call call, String rule) {
        return new ToolException(call.withEffectWarning(
                "Tool " + call.tool().name() + " failed, because the interceptor '" + beanName + "' " + rule + "."));
    }

    private final class Invocation implements ToolInvocation {

        private final Call call;
        private final Chain chain;
        private final AtomicBoolean spent = new AtomicBoolean();
        private volatile @Nullable Object value;

        Invocation(Call call, Chain chain) {
            this.call = call;
            this.chain = chain;
        }

        @Override
        public ToolDefinition tool() {
            return call.tool();
        }

        @Override
        public String callId() {
            return call.id();
        }

        @Override
        public Map<String, @Nullable Object> arguments() {
            return Collections.unmodifiableMap(call.body().arguments());
        }

        @Override
        public ToolExecutionContext context() {
            return call.context();
        }

        @Override
        public int depth() {
            return call.depth();
        }

        @Override
        public @Nullable Object proceed() throws Exception {
            if (spent.getAndSet(true)) {
                throw broke(call, "proceeded more than once, or after it had returned");
            }
            try {
                value = call.await(chain.proceed(call));
                return value;
            } catch (Exception | Error failure) {
                throw failure;
            } catch (Throwable failure) {
                throw new UndeclaredThrowableException(failure);
            }
        }
    }
}
