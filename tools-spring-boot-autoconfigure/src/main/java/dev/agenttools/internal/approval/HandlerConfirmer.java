package dev.agenttools.internal.approval;

import dev.agenttools.ConfirmationHandler;
import dev.agenttools.ConfirmationRequest;
import dev.agenttools.ToolException;
import dev.agenttools.internal.engine.AttemptRunner;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Deadline;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.engine.Slots;
import dev.agenttools.internal.engine.StoppedException;
import dev.agenttools.internal.observation.FailureLog;
import java.time.Duration;
import java.util.Objects;

/**
 * Asks the application's handler, on a worker so that one which never answers cannot hold the caller.
 *
 * @param patience how long the handler may take
 * @param slots bounds the workers that one tool's questions hold
 */
record HandlerConfirmer(
        ConfirmationHandler handler, Duration patience, Slots slots, AttemptRunner runner, FailureLog log)
        implements Confirmer {

    private static final String NAME = "confirmation-handler";

    @Override
    public Outcome confirm(Call call, String reason, Chain chain) {
        ConfirmationRequest request = new ConfirmationRequest(
                call.toolName(),
                call.tool().definition().description(),
                call.arguments().byName(),
                call.context(),
                call.id(),
                reason);
        Deadline deadline = Deadline.after(patience).orEarlier(call.deadline());
        Outcome answer = runner.step(call.withInline(false), deadline, slots, step -> handler.confirm(request));
        if (answer instanceof Outcome.Completed given) {
            return Boolean.TRUE.equals(given.value())
                    ? Confirmer.proceed(call, chain, null, NAME)
                    : Confirmer.deniedBy(call, null, NAME, "");
        }
        Throwable failure = Objects.requireNonNull(answer.failure());
        if (failure instanceof StoppedException) {
            return call.isCancelled() || call.deadline().hasPassed()
                    ? answer
                    : Confirmer.denied(call, "Nobody answered in time.");
        }
        if (failure instanceof ToolException told) {
            return Confirmer.deniedBy(call, null, NAME, told.error().message());
        }
        log.warn("The ConfirmationHandler failed for tool " + call.toolName(), failure);
        return Confirmer.denied(call, "Asking for confirmation failed.");
    }
}
