package dev.agenttools.internal.approval;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.History;
import dev.agenttools.internal.engine.Outcome;
import org.jspecify.annotations.Nullable;

/** A way to get the yes that a call needs. */
sealed interface Confirmer permits ApprovalConfirmer, HandlerConfirmer {

    /** Lets the call go on if it is confirmed, and notes in its history by whom. */
    Outcome confirm(Call call, String reason, Chain chain) throws Throwable;

    /** Runs the rest of the way for a call that was confirmed. */
    static Outcome proceed(Call call, Chain chain, @Nullable String approvalId, String approver) {
        History.Confirmation edited = call.attachment(History.Confirmation.class);
        History.Confirmation given =
                new History.Confirmation(approvalId, approver, null, edited == null ? null : edited.edit());
        // The journal records the approver before the tool starts, so that a crash does not lose the name.
        Outcome outcome = chain.proceed(call.withAttachment(given));
        return outcome.with(outcome.history().with(given));
    }

    /** The refusal of a call to which someone has said no. */
    static Outcome deniedBy(Call call, @Nullable String approvalId, String denier, String reason) {
        return denied(call, reason).with(History.EMPTY.with(new History.Confirmation(approvalId, null, denier, null)));
    }

    /** The refusal of a call that was not confirmed, with a reason if there is one. */
    static Outcome denied(Call call, String reason) {
        String message = "The call of tool " + call.toolName()
                + " was not confirmed, so it did not run. Do not retry; tell the user.";
        return Outcome.refused(new ToolError(
                ToolErrorCode.CONFIRMATION_DENIED, reason.isBlank() ? message : message + " Reason: " + reason));
    }
}
