package dev.agenttools.internal.jdbc;

import dev.agenttools.internal.approval.ApprovalStore.Claim;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds pending approvals to their bounds, without counting those of all owners for each new one. */
final class PendingCount {

    /** Each instance takes this share of the room that it has seen, so up to this many stay within the bound. */
    private static final int INSTANCES = 100;

    private static final String COUNT =
            "SELECT COUNT(*) FROM agent_tools_approval WHERE decision IS NULL AND expires_millis > ?";

    private final AtomicInteger uncounted = new AtomicInteger();

    static int of(Transaction tx, long now) {
        return tx.sql(COUNT).param(now).query(Integer.class).single();
    }

    boolean hasRoom(Transaction tx, Claim claim) {
        long now = claim.now().toEpochMilli();
        int ofOwner = tx.sql(COUNT + " AND owner_digest = ?")
                .params(now, claim.request().owner())
                .query(Integer.class)
                .single();
        if (ofOwner >= claim.maxPendingPerOwner()) {
            return false;
        }
        if (uncounted.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
            return true;
        }
        int room = claim.maxPending() - of(tx, now);
        uncounted.set(room / INSTANCES);
        return room > 0;
    }
}
