package dev.agenttools.internal.approval;

import dev.agenttools.ConfirmationHandler;
import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolDefinition;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.GuardSupport;
import dev.agenttools.internal.settings.EffectiveSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Builds each tool's confirmation guard, which asks the application's handler if there is one. */
public final class ConfirmationGuards {

    private final Supplier<@Nullable ConfirmationHandler> handler;
    private final Duration patience;
    private final Approvals approvals;
    private final GuardSupport support;
    private final Set<String> namesSeen = ConcurrentHashMap.newKeySet();

    /**
     * Takes the two ways of confirming.
     *
     * @param patience how long the handler may take
     */
    public ConfirmationGuards(
            Supplier<@Nullable ConfirmationHandler> handler,
            Duration patience,
            Approvals approvals,
            GuardSupport support) {
        this.handler = handler;
        this.patience = patience;
        this.approvals = approvals;
        this.support = support;
    }

    /**
     * The guard of a tool, or null if no call of it needs confirmation.
     *
     * @param names the keys of the tool's arguments
     * @throws InvalidToolException if the condition is wrong
     */
    public @Nullable Guard guardFor(ToolDefinition tool, EffectiveSettings settings, Supplier<Set<String>> names) {
        String text = settings.confirmWhen();
        Condition condition = text == null
                ? null
                : new Condition(text, settings.originOf("confirm-when").place(), names.get());
        if (condition == null && !settings.requiresConfirmation()) {
            return null;
        }
        Instant replacedAt = namesSeen.add(tool.name()) ? null : approvals.now();
        SingletonSupplier<Guard> confirmer = SingletonSupplier.of(() -> {
            ConfirmationHandler bean = handler.get();
            return bean != null
                    ? new ConfirmationHandlerGuard(bean, patience, support)
                    : new ApprovalGuard(tool, replacedAt, approvals, support.workers());
        });
        return new ConfirmationGuard(
                condition == null || settings.requiresConfirmation() ? call -> true : condition::mayHold,
                confirmer::obtain);
    }
}
