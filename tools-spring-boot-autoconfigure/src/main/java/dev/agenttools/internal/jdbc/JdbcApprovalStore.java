package dev.agenttools.internal.jdbc;

import dev.agenttools.PendingApproval;
import dev.agenttools.internal.approval.ApprovalStore;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;

/** Keeps approvals in a table. Each change holds one lock for all instances, which also makes the bounds exact. */
final class JdbcApprovalStore implements ApprovalStore {

    private static final Pattern POSSIBLE_ID = Pattern.compile("\\p{Print}{1,64}");

    private final Database database;
    private final Lock localLock = new ReentrantLock(true);

    JdbcApprovalStore(Database database) {
        this.database = database;
    }

    @Override
    public Optional<Entry> claim(Entry request, int maxPending, int maxPendingPerOwner) {
        Instant now = request.request().requestedAt();
        return change(tx -> {
            Optional<Entry> known = find(tx, request.key(), now);
            if (known.isPresent()) {
                if (known.map(Entry::decision).filter(Decision::approved).isPresent()) {
                    remove(tx, request.key());
                }
                return known;
            }
            boolean belowLimits = tx.sql("""
                            SELECT COUNT(*) < ? AND COUNT(*) FILTER (WHERE owner_digest = ?) < ?
                            FROM agent_tools_approval WHERE decision IS NULL AND expires_millis > ?
                            """)
                    .params(maxPending, request.owner(), maxPendingPerOwner, now.toEpochMilli())
                    .query(Boolean.class)
                    .single();
            return belowLimits ? Optional.of(put(tx, request)) : Optional.<Entry>empty();
        });
    }

    @Override
    public void restore(Entry approved, Instant now) {
        change(tx -> find(tx, approved.key(), now)
                .filter(newer -> newer.decision() != null)
                .orElseGet(() -> put(tx, approved)));
    }

    @Override
    public boolean decide(String id, Decision decision, Instant now) {
        if (!POSSIBLE_ID.matcher(id).matches()) {
            return false;
        }
        int decided = change(tx -> tx.sql("""
                        UPDATE agent_tools_approval SET decision = ?, expires_millis = ?
                        WHERE id = ? AND decision IS NULL AND expires_millis > ?
                        """)
                .params(ApprovalRows.json(decision), decision.expiresAt().toEpochMilli(), id, now.toEpochMilli())
                .update());
        return decided == 1;
    }

    @Override
    public List<PendingApproval> pending(Instant now) {
        return database.run(tx -> tx.sql("""
                        SELECT * FROM agent_tools_approval WHERE decision IS NULL AND expires_millis > ?
                        ORDER BY requested_millis, arrival
                        """)
                .param(now.toEpochMilli())
                .query((row, number) -> ApprovalRows.request(row))
                .list());
    }

    @Override
    public void forget(String toolName, Instant until) {
        change(tx -> tx.sql("DELETE FROM agent_tools_approval WHERE tool_name = ? AND requested_millis <= ?")
                .params(toolName, until.toEpochMilli())
                .update());
    }

    /** Removes the entries that have expired. */
    void sweep(Instant now) {
        database.drain(tx -> {
            tx.lockApprovals();
            return tx.deleteUpTo("agent_tools_approval", "call_digest", "expires_millis", now.toEpochMilli());
        });
    }

    private <T> T change(Database.Work<T> work) {
        return database.runLocked(localLock, tx -> {
            tx.lockApprovals();
            return work.run(tx);
        });
    }

    private static Optional<Entry> find(Transaction tx, String key, Instant now) {
        return tx.sql("SELECT * FROM agent_tools_approval WHERE call_digest = ? AND expires_millis > ?")
                .params(key, now.toEpochMilli())
                .query((row, number) -> ApprovalRows.entry(row))
                .optional();
    }

    private static Entry put(Transaction tx, Entry entry) {
        remove(tx, entry.key());
        PendingApproval request = entry.request();
        Decision decision = entry.decision();
        tx.sql("""
                        INSERT INTO agent_tools_approval (call_digest, owner_digest, id, tool_name,
                            requested_millis, expires_millis, request, decision)
                        VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                        """)
                .params(entry.key(), entry.owner(), request.id(), request.toolName())
                .params(request.requestedAt().toEpochMilli(), entry.expiresAt().toEpochMilli())
                .param(ApprovalRows.json(request))
                .param(decision == null ? null : ApprovalRows.json(decision))
                .update();
        return entry;
    }

    private static void remove(Transaction tx, String key) {
        tx.sql("DELETE FROM agent_tools_approval WHERE call_digest = ?")
                .param(key)
                .update();
    }
}
