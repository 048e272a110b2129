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
import dev.agenttools.internal.engine.History;
import dev.agenttools.internal.engine.Outcome;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Map;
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
    public Outcome intercept(Call call, Chain chain) throws Throwable {
        Invocation invocation = new Invocation(call.withRenderer(null), chain);
        try {
            Object value = checked(call, interceptor.intercept(invocation));
            Outcome inner = invocation.outcome;
            return new Outcome.Completed(value, inner == null ? History.EMPTY : inner.history());
        } catch (Throwable failure) {
            Outcome inner = invocation.outcome;
            if (inner != null && failure.equals(inner.failure())) {
                return inner;
            }
            if (inner instanceof Outcome.Completed unread) {
                chain.discard(unread.value());
            }
            throw failure;
        } finally {
            invocation.spent.set(true);
        }
    }

    @Override
    public String name() {
        return "interceptor " + beanName;
    }

    private @Nullable Object checked(Call call, @Nullable Object value) {
        Class<?> expected = call.body().valueType().toClass();
        if (expected == void.class || expected == Void.class) {
            return null;
        }
        if (value != null && Futures.isDeferred(value.getClass())) {
            throw brokenRule(call, "returned a future instead of its value");
        }
        if (!ClassUtils.isAssignableValue(expected, value)) {
            String actual = value == null ? "null" : ClassUtils.getShortName(value.getClass());
            throw brokenRule(call, "returned " + actual + " instead of " + expected.getSimpleName());
        }
        return value;
    }

    private ToolException brokenRule(Call call, String rule) {
        return new ToolException(
                "Tool " + call.toolName() + " failed, because the interceptor '" + beanName + "' " + rule + ".");
    }

    private final class Invocation implements ToolInvocation {

        private final Call call;
        private final Chain chain;
        private final AtomicBoolean spent = new AtomicBoolean();
        private volatile @Nullable Outcome outcome;

        Invocation(Call call, Chain chain) {
            this.call = call;
            this.chain = chain;
        }

        @Override
        public ToolDefinition tool() {
            return call.tool().definition();
        }

        @Override
        public String callId() {
            return call.id();
        }

        @Override
        public Map<String, @Nullable Object> arguments() {
            return call.arguments().byName();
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
                throw brokenRule(call, "proceeded more than once, or after it had returned");
            }
            Outcome inner = chain.proceed(call);
            outcome = inner;
            try {
                return inner.valueOrThrow();
            } catch (Exception | Error failure) {
                throw failure;
            } catch (Throwable failure) {
                throw new UndeclaredThrowableException(failure);
            }
        }
    }
}
