package dev.agenttools.internal.approval;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.approval.ApprovalStore.Decision;
import dev.agenttools.internal.approval.ApprovalStore.Entry;
import dev.agenttools.internal.engine.Attempt;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.History;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.engine.Workers;
import dev.agenttools.internal.support.Keys;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Lets a call of one tool run by using up its approval, and otherwise files a request for one. */
final class ApprovalConfirmer implements Confirmer {

    /** A call that is out of time still waits this long, so that a healthy store has the approval for its repeat. */
    private static final Duration LEAST_TO_GIVE_BACK = Duration.ofMillis(100);

    private final Approvals approvals;
    private final Workers workers;
    private final String fingerprint;

    // The lock keeps a slower first call from wiping the request of a faster one.
    private final Lock forgetting = new ReentrantLock();
    private volatile @Nullable Instant replacedAt;

    /**
     * Creates the confirmer of one tool.
     *
     * @param replacedAt when it took the name from another tool in this instance, which may have left approvals
     */
    ApprovalConfirmer(ToolDefinition tool, @Nullable Instant replacedAt, Approvals approvals, Workers workers) {
        this.approvals = approvals;
        this.workers = workers;
        this.replacedAt = replacedAt;
        // A shared store outlives the application, whose next version may mean something else by the same name.
        this.fingerprint = Keys.of(tool.name(), tool.toolset(), tool.description(), tool.inputSchema());
    }

    @Override
    public Outcome confirm(Call call, Chain chain) {
        String owner = call.context().owner().orElse(null);
        if (owner == null) {
            return Confirmer.denied(
                    call, "It needs an approval, and there is no user or conversation to approve it for.");
        }
        forgetPredecessor(call);
        Entry entry = approvals
                .claim(call, Keys.of(fingerprint, owner, call.arguments().identity()), Keys.of(owner))
                .orElseThrow(() -> tooMany(call));
        Decision decision = entry.decision();
        String id = entry.request().id();
        if (decision == null) {
            return new Outcome.Suspended(
                    required(call, entry), History.EMPTY.with(new History.Confirmation(id, null, null, null)));
        }
        if (!decision.approved()) {
            return Confirmer.deniedBy(call, id, decision.decidedBy(), decision.reason());
        }
        Outcome outcome = Confirmer.proceed(call, chain, id, decision.decidedBy());
        if (outcome.failure() != null && outcome.history().attempts() == 0) {
            giveBack(call, entry);
        }
        return outcome;
    }

    /** A worker does this, so that the store has its whole timeout while the caller keeps to its own. */
    private void giveBack(Call call, Entry approved) {
        CompletableFuture<Void> restored =
                CompletableFuture.runAsync(() -> approvals.restore(approved), workers::executeOrRun);
        call.await(restored, call.nextDeadline().orAtLeast(LEAST_TO_GIVE_BACK));
    }

    private void forgetPredecessor(Call call) {
        if (replacedAt != null) {
            forgetting.lock();
            try {
                Instant until = replacedAt;
                if (until != null) {
                    approvals.forget(call, until);
                    replacedAt = null;
                }
            } finally {
                forgetting.unlock();
            }
        }
    }

    private static ToolException required(Call call, Entry entry) {
        Attempt parent = call.parent();
        String next = parent == null
                ? "Tell the user, and once it is approved, call it again with the same arguments."
                : "It was called by tool " + parent.call().toolName() + ", whose earlier steps stand. Tell the user, "
                        + "and once it is approved, check what is already done before you repeat your call.";
        String message = "Tool " + call.toolName() + " did not run, because this call needs approval. " + next;
        return new ToolException(new ToolError(ToolErrorCode.CONFIRMATION_REQUIRED, message)
                .with("approval_id", entry.request().id()));
    }

    private static ToolException tooMany(Call call) {
        return new ToolException(new ToolError(
                ToolErrorCode.UNAVAILABLE,
                "Tool " + call.toolName() + " did not run. It needs approval, and too many calls are already "
                        + "waiting for one. Tell the user, and try again once those are decided."));
    }
}
