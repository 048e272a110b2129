package dev.agenttools.internal.approval;

import dev.agenttools.ConfirmationHandler;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolDefinition;
import dev.agenttools.internal.engine.AttemptRunner;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Slots;
import dev.agenttools.internal.observation.FailureLog;
import dev.agenttools.internal.redaction.Redactor;
import dev.agenttools.internal.settings.EffectiveSettings;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Builds each tool's confirmation guard, which asks the application's handler if there is one. */
public final class Confirmations {

    private final Supplier<@Nullable ConfirmationHandler> handler;
    private final ApprovalRequests requests;
    private final ToolConfig.Approvals limits;
    private final Redactor redactor;
    private final AttemptRunner runner;
    private final FailureLog log;

    public Confirmations(
            Supplier<@Nullable ConfirmationHandler> handler,
            ApprovalRequests requests,
            ToolConfig.Approvals limits,
            Redactor redactor,
            AttemptRunner runner,
            FailureLog log) {
        this.handler = handler;
        this.requests = requests;
        this.limits = limits;
        this.redactor = redactor;
        this.runner = runner;
        this.log = log;
    }

    /**
     * The guard of a tool, for what its own settings ask and for each {@link ConfirmationReason}.
     *
     * @param names the keys of the tool's arguments
     * @throws InvalidToolException if the condition is wrong
     */
    public Guard guardFor(ToolDefinition tool, EffectiveSettings settings, Supplier<Set<String>> names) {

        String text = settings.values().confirmWhen();
        Condition condition = text == null
                ? null
                : new Condition(text, settings.originOf("confirm-when").place(), names.get());
        Duration ttl = Objects.requireNonNull(settings.values().approvals().ttl());
        SingletonSupplier<Confirmer> confirmer = SingletonSupplier.of(() -> {
            ConfirmationHandler bean = handler.get();
            return bean != null
                    ? new HandlerConfirmer(bean, ttl, new Slots(settings.maxConcurrent()), runner, log)
                    : new ApprovalConfirmer(
                            new Claims(tool, ttl, limits, redactor),
                            requests,
                            new Edits(requests, redactor),
                            runner.workers());
        });
        if (Boolean.TRUE.equals(settings.values().requiresConfirmation())) {
            return new ConfirmationGuard(
                    call -> Optional.of("Every call of this tool needs confirmation."), confirmer::obtain);
        }
        Optional<String> reason = Optional.of("This tool needs confirmation when " + text);
        return new ConfirmationGuard(
                call -> condition != null && condition.mayHold(call) ? reason : Optional.empty(), confirmer::obtain);
    }
}
