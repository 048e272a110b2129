package dev.agenttools.internal.approval;

import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.History;
import dev.agenttools.internal.engine.Outcome;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Hands the calls that need confirmation to a {@link Confirmer}, and lets the others pass. */
final class ConfirmationGuard implements Guard {

    private final Predicate<Call> needed;
    private final Supplier<Confirmer> confirmer;

    ConfirmationGuard(Predicate<Call> needed, Supplier<Confirmer> confirmer) {
        this.needed = needed;
        this.confirmer = confirmer;
    }

    @Override
    public boolean concerns(Call call) {
        return needed.test(call);
    }

    @Override
    public Outcome intercept(Call call, Chain chain) {
        if (!needed.test(call)) {
            return chain.proceed(call);
        }
        Outcome outcome;
        try {
            outcome = confirmer.get().confirm(call, chain);
        } catch (Throwable failure) {
            outcome = Outcome.failed(failure);
        }
        History history = outcome.history();
        return history.confirmation() != null ? outcome : outcome.with(history.with(History.Confirmation.UNANSWERED));
    }
}
