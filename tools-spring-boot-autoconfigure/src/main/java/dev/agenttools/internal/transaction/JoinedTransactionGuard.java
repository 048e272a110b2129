package dev.agenttools.internal.transaction;

import dev.agenttools.internal.engine.AttemptTimeoutException;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionDefinition;

/**
 * Marks the caller's transaction rollback-only when a tool that joined it times out or is cancelled. Otherwise a
 * caller that catches the failure would commit the tool's half-done work.
 */
public final class JoinedTransactionGuard implements Guard {

    private static final TransactionDefinition EXISTING =
            new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_MANDATORY);

    private final ObjectProvider<PlatformTransactionManager> managers;

    public JoinedTransactionGuard(ObjectProvider<PlatformTransactionManager> managers) {
        this.managers = managers;
    }

    @Override
    public CompletableFuture<@Nullable Object> intercept(Call call, Chain chain) throws Throwable {
        CompletableFuture<@Nullable Object> answer = chain.proceed(call);
        if (call.joinsTransaction()) {
            // Such a call always has a waiting thread, and only that thread can reach the transaction.
            try {
                call.await(answer);
            } catch (Throwable failure) {
                if (failure instanceof AttemptTimeoutException || call.isCancelled()) {
                    managers.forEach(JoinedTransactionGuard::markRollbackOnly);
                }
                throw failure;
            }
        }
        return answer;
    }

    private static void markRollbackOnly(PlatformTransactionManager manager) {
        try {
            manager.rollback(manager.getTransaction(EXISTING));
        } catch (IllegalTransactionStateException ex) {
            // The thread's transaction is another manager's.
        }
    }
}
