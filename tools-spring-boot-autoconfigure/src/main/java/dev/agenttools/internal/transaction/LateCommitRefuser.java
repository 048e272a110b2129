package dev.agenttools.internal.transaction;

import dev.agenttools.internal.engine.Attempt;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;

/** Makes every transaction manager roll back what an attempt tries to commit after its caller was told it failed. */
public final class LateCommitRefuser implements BeanPostProcessor {

    // Not the post-processor itself: Boot would hand a listener bean to its managers a second time.
    private final TransactionExecutionListener listener = new TransactionExecutionListener() {
        @Override
        public void beforeCommit(TransactionExecution transaction) {
            Attempt attempt = Attempt.current();
            if (attempt != null
                    && !attempt.isCancelled()
                    && transaction.isNewTransaction()
                    && !transaction.isReadOnly()
                    && transaction instanceof TransactionStatus status) {
                // JPA sends its writes during the commit, where they could wait for a lock until long after this check.
                status.flush();
            }
            if (attempt != null && attempt.isCancelled()) {
                // After a TransactionException the manager would leave the work to be committed on clean-up.
                throw new IllegalStateException("Tool " + attempt.call().tool().name()
                        + " has timed out or been cancelled, so its transaction is rolled back");
            }
        }
    };

    @Override
    public @Nullable Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof ConfigurableTransactionManager manager) {
            manager.addListener(listener);
        }
        return bean;
    }
}
