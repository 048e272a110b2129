package dev.agenttools.internal.journal;

import dev.agenttools.internal.engine.Effect;
import java.util.concurrent.CompletableFuture;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Follows the transaction of a Java caller in which a write has run. This class loads only if there is one. */
record CallersTransaction(String entryId, boolean atomic, CompletableFuture<Effect> verdict)
        implements TransactionSynchronization {

    /** The write's effect, once the current transaction is over. */
    static CompletableFuture<Effect> join(String entryId, boolean atomic) {
        if (!TransactionSynchronizationManager.isSynchronizationActive()) {
            return CompletableFuture.completedFuture(Effect.DONE);
        }
        CallersTransaction joined = new CallersTransaction(entryId, atomic, new CompletableFuture<>());
        TransactionSynchronizationManager.registerSynchronization(joined);
        return joined.verdict;
    }

    /** Whether an entry's write has run in the current transaction, so that waiting for its end would never end. */
    static boolean holds(String entryId) {
        return TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.getSynchronizations().stream()
                        .anyMatch(each -> each instanceof CallersTransaction joined && joined.entryId.equals(entryId));
    }

    @Override
    public void afterCompletion(int status) {
        // A rollback does not undo what a tool that is not atomic has done elsewhere.
        verdict.complete(
                status == STATUS_COMMITTED
                        ? Effect.DONE
                        : status == STATUS_ROLLED_BACK && atomic ? Effect.NONE : Effect.UNKNOWN);
    }
}
