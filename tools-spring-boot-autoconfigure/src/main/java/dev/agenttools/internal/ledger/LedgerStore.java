package dev.agenttools.internal.ledger;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What earlier calls leave for later ones: charges to a budget, and marks of untrusted text. Keys are 64 hexadecimal
 * digits, and times are milliseconds. What has expired counts as absent. Each operation is atomic for all who share the
 * store, and throws if that is down.
 */
public interface LedgerStore {

    /**
     * Adds a charge, unless it would take its account past a limit.
     *
     * @return the account's total before it
     */
    BigDecimal charge(Charge charge, @Nullable BigDecimal limit, long now);

    BigDecimal total(String account, long now);

    void refund(Charge charge);

    /** Removes the charges of the call with this entry in the journal. */
    void refundCall(String entryId);

    /** Sets a mark, or renews it. */
    void mark(String key, String toolName, long expiresAt, long now);

    /** The tool that has set a mark, or null if there is none. */
    @Nullable
    String markOf(String key, long now);

    /** Runs an action once the store has any mark, which another instance or an earlier run may have set. */
    default void whenMarked(Runnable action) {}

    /**
     * One call's share of a budget.
     *
     * @param entryId the call's entry in the journal
     */
    record Charge(String id, String entryId, String account, BigDecimal amount, long expiresAt) {

        /** Whether an account with this total has room for it. */
        public boolean fits(BigDecimal total, @Nullable BigDecimal limit) {
            return limit == null || total.add(amount).compareTo(limit) <= 0;
        }
    }
}
