package dev.agenttools.execution;

import dev.agenttools.ToolDefinition;
import dev.agenttools.arguments.ArgumentBinder;
import dev.agenttools.guard.EffectiveSettings;
import dev.agenttools.guard.Guard;
import dev.agenttools.guard.PermissionGuard;
import dev.agenttools.guard.RetryGuard;
import dev.agenttools.guard.ValidationGuard;
import dev.agenttools.guard.Workers;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The order of the guards. A tool gets only those that its settings ask for, and pays nothing for the others. */
public final class Guards {

    private final Workers workers;
    private final @Nullable Guard joinedTransaction;

    /**
     * Takes what the guards of all tools share.
     *
     * @param joinedTransaction null without spring-tx
     */
    public Guards(Workers workers, @Nullable Guard joinedTransaction) {
        this.workers = workers;
        this.joinedTransaction = joinedTransaction;
    }

    /** A tool's guards, the outermost first. The concurrency limit and the timeout follow them. */
    Supplier<List<Guard>> around(ToolDefinition tool, EffectiveSettings settings, ArgumentBinder binder) {
        Guard permission = settings.permissions().isEmpty() ? null : new PermissionGuard();
        Guard validation = binder.validates() ? new ValidationGuard() : null;
        Guard retry = settings.retry().maxAttempts() > 1 ? new RetryGuard(workers) : null;
        return () -> Stream.of(permission, validation, retry, joinedTransaction)
                .filter(Objects::nonNull)
                .toList();
    }
}
