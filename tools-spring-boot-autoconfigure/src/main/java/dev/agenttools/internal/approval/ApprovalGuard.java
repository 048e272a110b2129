package dev.agenttools.internal.approval;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.approval.ApprovalStore.Decision;
import dev.agenttools.internal.approval.ApprovalStore.Entry;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Workers;
import dev.agenttools.internal.support.Keys;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Lets a call of one tool run by using up its approval, and otherwise files a request for one. */
final class ApprovalGuard implements Guard {

    private final Approvals approvals;
    private final Workers workers;
    private final String fingerprint;

    // The lock keeps a slower first call from wiping the request of a faster one.
    private final Lock succession = new ReentrantLock();
    private volatile @Nullable Instant replacedAt;

    /**
     * Creates the guard of one tool.
     *
     * @param replacedAt when it took the name from another tool in this instance, which may have left approvals
     */
    ApprovalGuard(ToolDefinition tool, @Nullable Instant replacedAt, Approvals approvals, Workers workers) {
        this.approvals = approvals;
        this.workers = workers;
        this.replacedAt = replacedAt;
        // A shared store outlives the application, whose next version may mean something else by the same name.
        this.fingerprint = Keys.of(tool.name(), tool.toolset(), tool.description(), tool.inputSchema());
    }

    @Override
    public CompletableFuture<@Nullable Object> intercept(Call call, Chain chain) {
        String owner = call.context()
                .owner()
                .orElseThrow(() -> ConfirmationGuard.denial(
                        call, "It needs an approval, and there is no user or conversation to approve it for."));
        forgetPredecessor(call);
        Entry entry = approvals
                .claim(call, Keys.of(fingerprint, owner, call.body().canonicalArguments()), Keys.of(owner))
                .orElseThrow(() -> tooMany(call));
        Decision decision = entry.decision();
        if (decision == null) {
            throw required(call, entry);
        }
        if (!decision.approved()) {
            throw ConfirmationGuard.denial(call, decision.reason());
        }
        call.markApproved(decision.decidedBy());
        // A failure can come from the timer's thread, which must not wait for a database.
        Executor executor = blocks() ? workers::executeOrRun : Runnable::run;
        return chain.proceed(call).exceptionallyCompose(failure -> {
            CompletableFuture<@Nullable Object> failed = CompletableFuture.failedFuture(failure);
            return call.attempts() > 0
                    ? failed
                    : CompletableFuture.runAsync(() -> approvals.restore(entry), executor)
                            .thenCompose(restored -> failed);
        });
    }

    @Override
    public boolean blocks() {
        return approvals.blocks();
    }

    private void forgetPredecessor(Call call) {
        if (replacedAt != null) {
            succession.lock();
            try {
                Instant until = replacedAt;
                if (until != null) {
                    approvals.forget(call.tool().name(), until);
                    replacedAt = null;
                }
            } finally {
                succession.unlock();
            }
        }
    }

    private static ToolException required(Call call, Entry entry) {
        Call parent = call.parent();
        String next = parent == null
                ? "Tell the user, and once it is approved, call it again with the same arguments."
                : "It was called by tool " + parent.tool().name() + ", whose earlier steps stand. Tell the user, and "
                        + "once it is approved, check what is already done before you repeat your call.";
        String message = "Tool " + call.tool().name() + " did not run, because this call needs approval. " + next;
        return new ToolException(new ToolError(ToolErrorCode.CONFIRMATION_REQUIRED, message)
                .with("approval_id", entry.request().id()));
    }

    private static ToolException tooMany(Call call) {
        return new ToolException(new ToolError(
                ToolErrorCode.UNAVAILABLE,
                "Tool " + call.tool().name() + " did not run. It needs approval, and too many calls are already "
                        + "waiting for one. Tell the user, and try again once those are decided."));
    }
}
