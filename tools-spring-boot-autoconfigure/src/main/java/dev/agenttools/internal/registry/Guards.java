package dev.agenttools.internal.registry;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolDefinition;
import dev.agenttools.internal.approval.ConfirmationGuards;
import dev.agenttools.internal.binding.ArgumentBinder;
import dev.agenttools.internal.cache.CacheGuard;
import dev.agenttools.internal.cache.ResultCache;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.GuardSupport;
import dev.agenttools.internal.interceptor.InterceptorGuard;
import dev.agenttools.internal.output.OutputWriter;
import dev.agenttools.internal.permission.PermissionGuard;
import dev.agenttools.internal.ratelimit.RateLimitGuard;
import dev.agenttools.internal.ratelimit.RateLimitStore;
import dev.agenttools.internal.retry.RetryGuard;
import dev.agenttools.internal.settings.EffectiveSettings;
import dev.agenttools.internal.validation.ValidationGuard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The order of the guards. A tool gets only those that its settings ask for, and pays nothing for the others.
 *
 * @param interceptors the application's, in order; first asked at the first call, since one may need the registry
 * @param joinedTransaction null without spring-tx
 */
public record Guards(
        GuardSupport support,
        Supplier<List<InterceptorGuard>> interceptors,
        ConfirmationGuards confirmations,
        ResultCache results,
        Supplier<RateLimitStore> rateLimits,
        @Nullable Guard joinedTransaction) {

    /**
     * A tool's guards, the outermost first. The concurrency limit and the timeout follow them.
     *
     * @throws InvalidToolException at once, if a guard's setting is wrong
     */
    Supplier<List<Guard>> around(ToolDefinition tool, EffectiveSettings settings, ArgumentBinder binder) {
        Duration ttl = settings.cacheTtl();
        Guard permission = settings.permissions().isEmpty() ? null : new PermissionGuard();
        Guard validation = binder.validates() ? new ValidationGuard() : null;
        Guard confirmation = confirmations.guardFor(tool, settings, binder::names);
        Guard cache = ttl == null
                ? null
                : new CacheGuard(tool.name(), ttl, results, support.workers(), OutputWriter::isStreamed);
        Guard rateLimit = RateLimitGuard.of(settings, rateLimits, support);
        Guard retry = settings.retry().maxAttempts() > 1 ? new RetryGuard(support.workers()) : null;
        return () -> {
            List<@Nullable Guard> order = new ArrayList<>();
            order.add(permission);
            order.add(validation);
            interceptors.get().stream().filter(each -> each.appliesTo(tool)).forEach(order::add);
            order.add(confirmation);
            order.add(cache);
            order.add(rateLimit);
            order.add(retry);
            order.add(joinedTransaction);
            return order.stream().filter(Objects::nonNull).toList();
        };
    }
}
