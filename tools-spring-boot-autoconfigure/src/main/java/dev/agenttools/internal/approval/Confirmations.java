package dev.agenttools.internal.approval;

import dev.agenttools.ConfirmationHandler;
import dev.agenttools.ToolDefinition;
import dev.agenttools.internal.engine.AttemptRunner;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Slots;
import dev.agenttools.internal.observation.FailureLog;
import dev.agenttools.internal.settings.EffectiveSettings;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Builds each tool's confirmation guard, which asks the application's handler if there is one. */
public final class Confirmations {

    private final Supplier<@Nullable ConfirmationHandler> handler;
    private final Approvals approvals;
    private final AttemptRunner runner;
    private final FailureLog log;
    private final Set<String> namesSeen = ConcurrentHashMap.newKeySet();

    public Confirmations(
            Supplier<@Nullable ConfirmationHandler> handler,
            Approvals approvals,
            AttemptRunner runner,
            FailureLog log) {
        this.handler = handler;
        this.approvals = approvals;
        this.runner = runner;
        this.log = log;
    }

    /**
     * The guard of a tool, or null if no call of it needs confirmation.
     *
     * @param names the keys of the tool's arguments
     * @throws InvalidToolException if the condition is wrong
     */
    public @Nullable Guard guardFor(ToolDefinition tool, EffectiveSettings settings, Supplier<Set<String>> names) {
        if (!settings.mayNeedConfirmation()) {
            return null;
        }
        String text = settings.values().confirmWhen();
        Condition condition = text == null
                ? null
                : new Condition(text, settings.originOf("confirm-when").place(), names.get());
        Instant replacedAt = namesSeen.add(tool.name()) ? null : approvals.now();
        SingletonSupplier<Confirmer> confirmer = SingletonSupplier.of(() -> {
            ConfirmationHandler bean = handler.get();
            return bean != null
                    ? new HandlerConfirmer(bean, approvals.ttl(), new Slots(settings.maxConcurrent()), runner, log)
                    : new ApprovalConfirmer(tool, replacedAt, approvals, runner.workers());
        });
        boolean always = Boolean.TRUE.equals(settings.values().requiresConfirmation());
        return new ConfirmationGuard(
                condition == null || always ? call -> true : condition::mayHold, confirmer::obtain);
    }
}
