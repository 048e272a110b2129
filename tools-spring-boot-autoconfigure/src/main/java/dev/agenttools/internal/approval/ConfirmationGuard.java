package dev.agenttools.internal.approval;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands the calls that need confirmation to the guard that gets it, and lets the others pass. */
final class ConfirmationGuard implements Guard {

    private final Predicate<Call> needed;
    private final Supplier<Guard> confirmer;

    ConfirmationGuard(Predicate<Call> needed, Supplier<Guard> confirmer) {
        this.needed = needed;
        this.confirmer = confirmer;
    }

    @Override
    public CompletableFuture<@Nullable Object> intercept(Call call, Chain chain) throws Throwable {
        if (!needed.test(call)) {
            return chain.proceed(call);
        }
        if (call.isCancelled()) {
            throw call.cancellation();
        }
        for (Call outer = call.parent(); outer != null; outer = outer.parent()) {
            outer.markInvolvesConfirmation();
        }
        return confirmer.get().intercept(call, chain);
    }

    @Override
    public boolean blocks() {
        return confirmer.get().blocks();
    }

    /** The refusal of a call that was not confirmed, with a reason if there is one. */
    static ToolException denial(Call call, String reason) {
        String message = "The call of tool " + call.tool().name()
                + " was not confirmed, so it did not run. Do not retry; tell the user.";
        return new ToolException(
                reason.isBlank()
                        ? new ToolError(ToolErrorCode.CONFIRMATION_DENIED, message)
                        : new ToolError(ToolErrorCode.CONFIRMATION_DENIED, message + " Reason: " + reason));
    }
}
