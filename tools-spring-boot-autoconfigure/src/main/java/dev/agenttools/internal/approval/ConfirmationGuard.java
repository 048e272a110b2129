package dev.agenttools.internal.approval;

import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.History;
import dev.agenttools.internal.engine.Outcome;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Hands the calls that need confirmation to a {@link Confirmer}, and lets the others pass. */
final class ConfirmationGuard implements Guard {

    private final Function<Call, Optional<String>> reason;
    private final Supplier<Confirmer> confirmer;

    /**
     * Creates the guard.
     *
     * @param reason why a call needs confirmation, in words for the approver; empty if it needs none
     */
    ConfirmationGuard(Function<Call, Optional<String>> reason, Supplier<Confirmer> confirmer) {
        this.reason = reason;
        this.confirmer = confirmer;
    }

    @Override
    public boolean concerns(Call call) {
        return reasonOf(call).isPresent();
    }

    @Override
    public Outcome intercept(Call call, Chain chain) {
        Optional<String> why = reasonOf(call);
        if (why.isEmpty()) {
            return chain.proceed(call);
        }
        Outcome outcome;
        try {
            outcome = confirmer.get().confirm(call, why.get(), chain);
        } catch (Throwable failure) {
            outcome = Outcome.failed(failure);
        }
        History history = outcome.history();
        return history.confirmation() != null ? outcome : outcome.with(history.with(History.Confirmation.UNANSWERED));
    }

    /**
     * An edited call has to use its approval even if the new values need none, or each repeat would run. A resumed call
     * keeps to its decision even if the reason to ask has gone, as when a budget has room again.
     */
    private Optional<String> reasonOf(Call call) {
        if (call.attachment(History.Confirmation.class) != null) {
            return Optional.of("");
        }
        Optional<String> own = reason.apply(call);
        if (call.attachment(ConfirmationReason.class) == null) {
            return own.isEmpty() && call.attachment(Resumption.class) != null
                    ? Optional.of("This call needed confirmation when it was first made.")
                    : own;
        }
        Stream<String> attached = call.attachments().stream()
                .filter(ConfirmationReason.class::isInstance)
                .map(each -> ((ConfirmationReason) each).text());
        return Optional.of(Stream.concat(attached, own.stream()).collect(Collectors.joining(" ")));
    }
}
