package dev.agenttools.internal.jdbc;

import dev.agenttools.internal.journal.JournalRow;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The statements by which a row takes a key, in a transaction of the store's or of a tool's. */
final class JournalClaims {

    /** A wait for another transaction was cut short, or its row is not in this one's snapshot. */
    private static final Set<String> CONTENDED = Set.of("55P03", "40001", "HYT00", "90131");

    private JournalClaims() {}

    /** Inserts the row and returns null, or returns the holder of its key. It waits for one that has not committed. */
    static @Nullable JournalRow claim(Transaction tx, JournalRow row, @Nullable JournalRow replaced)
            throws SQLException {
        String key = Objects.requireNonNull(row.claim()).key();
        try {
            if (replaced != null) {
                takeKeyFrom(tx, replaced);
            }
            if (JournalRows.insertClaim(tx, row)) {
                return null;
            }
            return Objects.requireNonNullElseGet(JournalRows.holderOf(tx, key), () -> JournalRow.uncommitted(key));
        } catch (SQLException ex) {
            if (CONTENDED.contains(String.valueOf(ex.getSQLState()))) {
                return JournalRow.uncommitted(key);
            }
            throw ex;
        }
    }

    /** The holder of a key, even in an open transaction. Only an insert notices that one, so this tries one and undoes it. */
    static @Nullable JournalRow probe(Transaction tx, String key) throws SQLException {
        JournalRow committed = JournalRows.holderOf(tx, key);
        if (committed != null) {
            return committed;
        }
        Savepoint before = tx.connection().setSavepoint();
        if (tx.dialect() == Dialect.POSTGRESQL) {
            // The store has few threads, so the caller does the waiting.
            tx.sql("SET LOCAL lock_timeout = 10").update();
        }
        JournalRow holder = claim(tx, JournalRow.uncommitted(key), null);
        tx.connection().rollback(before);
        return holder;
    }

    private static void takeKeyFrom(Transaction tx, JournalRow holder) throws SQLException {
        try (PreparedStatement update = tx.connection().prepareStatement("""
                UPDATE agent_tools_journal SET write_key = NULL, state = CASE WHEN state = 'KEY' THEN state ELSE 'CLOSED' END
                WHERE id = ? AND effect = ? AND write_key IS NOT NULL
                """)) {
            update.setObject(1, UUID.fromString(holder.id()));
            update.setString(2, holder.entry().effect().name());
            update.executeUpdate();
        }
    }
}
