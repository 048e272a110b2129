package dev.agenttools.internal.jdbc;

import dev.agenttools.ToolConfig;
import dev.agenttools.internal.journal.Journal;
import dev.agenttools.internal.support.EntryIds;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** Removes the journal's expired rows. An entry whose once-per key lives longer loses all that tells of its caller. */
record JournalSweep(Database database, ToolConfig.Journal settings) {

    private static final int BATCH = 1_000;

    void run(Instant now) {
        UUID entriesBefore = UUID.fromString(EntryIds.firstAt(Journal.expiredBefore(settings, false, now)));
        UUID keysBefore = UUID.fromString(EntryIds.firstAt(Journal.expiredBefore(settings, true, now)));
        database.drain(tx -> sweep(tx, "CLOSED", entriesBefore));
        database.drain(tx -> sweep(tx, "KEY", keysBefore));
    }

    private static int sweep(Transaction tx, String state, UUID before) {
        tx.lockSweep();
        List<UUID> ids = tx.sql(
                        "SELECT id FROM agent_tools_journal WHERE state = ? AND id < ? ORDER BY id FETCH FIRST ? ROWS ONLY")
                .params(state, before, BATCH)
                .query((row, number) -> row.getObject(1, UUID.class))
                .list();
        if (ids.isEmpty()) {
            return 0;
        }
        if (state.equals("CLOSED")) {
            tx.sql("""
                    UPDATE agent_tools_journal
                    SET state = 'KEY', tool_name = '', call_id = '', tenant_id = '', user_id = '', conversation_id = '',
                        outcome = '', arguments = NULL, asked_arguments = NULL, approval_id = NULL, approved_by = NULL,
                        resolved_by = NULL
                    WHERE id IN (:ids) AND key_scope = 'ONCE' AND effect = 'DONE' AND write_key IS NOT NULL
                    """).param("ids", ids).update();
        }
        tx.sql("DELETE FROM agent_tools_journal WHERE id IN (:ids) AND state = :state")
                .param("ids", ids)
                .param("state", state)
                .update();
        tx.sql(
                        "DELETE FROM agent_tools_journal_result r WHERE r.id IN (:ids) AND NOT EXISTS (SELECT 1 FROM agent_tools_journal j WHERE j.id = r.id)")
                .param("ids", ids)
                .update();
        return ids.size();
    }
}
