package dev.agenttools.internal.transaction;

import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** Tells of the thread's transaction. It is safe to ask without spring-tx. */
public final class Transactions {

    private static final boolean PRESENT = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            Transactions.class.getClassLoader());

    private Transactions() {}

    /** Whether the current thread is in a Spring-managed transaction. */
    public static boolean isActive() {
        return PRESENT && TransactionSynchronizationManager.isActualTransactionActive();
    }
}
