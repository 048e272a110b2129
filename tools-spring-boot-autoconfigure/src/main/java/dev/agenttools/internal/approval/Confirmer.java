package dev.agenttools.internal.approval;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.History;
import dev.agenttools.internal.engine.Outcome;

/** A way to get the yes that a call needs. */
sealed interface Confirmer permits ApprovalConfirmer, HandlerConfirmer {

    /** Lets the call go on if it is confirmed, and notes in its history by whom. */
    Outcome confirm(Call call, Chain chain) throws Throwable;

    /** Runs the rest of the way for a call that was confirmed. */
    static Outcome proceed(Call call, Chain chain, String approver) {
        Outcome outcome = chain.proceed(call);
        return outcome.with(outcome.history().with(new History.Confirmation(approver)));
    }

    /** The refusal of a call that was not confirmed, with a reason if there is one. */
    static Outcome denied(Call call, String reason) {
        String message = "The call of tool " + call.toolName()
                + " was not confirmed, so it did not run. Do not retry; tell the user.";
        return Outcome.refused(new ToolError(
                ToolErrorCode.CONFIRMATION_DENIED, reason.isBlank() ? message : message + " Reason: " + reason));
    }
}
