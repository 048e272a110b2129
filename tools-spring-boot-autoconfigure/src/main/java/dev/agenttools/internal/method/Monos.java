package dev.agenttools.internal.method;

import dev.agenttools.internal.engine.Attempt;
import dev.agenttools.internal.engine.ThreadContext;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** What the advice does for a method that returns a {@code Mono}. It is loaded only for such a tool. */
final class Monos {

    private Monos() {}

    static Object of(CompletableFuture<@Nullable Object> result) {
        return Mono.fromFuture(result);
    }

    /** Makes a call for each subscription, and passes the subscriber's context on to the tool's own Mono. */
    static Object perSubscriber(AdvisedMethod method, Subscription start) {
        return Mono.deferContextual(context -> {
            // What has a thread local travels as one, so that the call can leave out another user's authentication.
            Context rest = Context.of(context).delete(method).delete(Attempt.class);
            for (ThreadLocalAccessor<?> accessor : ContextRegistry.getInstance().getThreadLocalAccessors()) {
                rest = rest.delete(accessor.key());
            }
            Context passedOn = rest;
            Supplier<CompletableFuture<@Nullable Object>> call = () -> start.call(
                    context.getOrDefault(method, null),
                    value -> value instanceof Mono<?> mono ? mono.contextWrite(passedOn) : value);
            Attempt parent = context.getOrDefault(Attempt.class, null);
            return Mono.fromFuture(ThreadContext.callIn(context, parent == null ? call : () -> parent.enclose(call)));
        });
    }

    /** Gives each subscription a verdict of its own, because reactive method security decides within the Mono. */
    static Object withVerdicts(Object secured, AdvisedMethod method, Supplier<SecurityVerdict> verdicts) {
        return Mono.defer(() -> {
            SecurityVerdict verdict = verdicts.get();
            return ((Mono<?>) secured)
                    .doOnSuccess(value -> verdict.settle(null))
                    .doOnError(verdict::settle)
                    .doOnCancel(() -> verdict.settle(null))
                    .contextWrite(context -> context.put(method, verdict));
        });
    }

    /** Starts the call of one subscriber. */
    @FunctionalInterface
    interface Subscription {

        CompletableFuture<@Nullable Object> call(
                @Nullable SecurityVerdict verdict, UnaryOperator<@Nullable Object> withSubscribersContext);
    }
}
