package dev.agenttools.internal.jdbc;

import dev.agenttools.internal.springai.PausedRunStore;
import java.time.Instant;
import java.util.Optional;
import org.springframework.dao.DuplicateKeyException;

/** Paused runs in a table. A row is due for the sweep once both its own time and its lease have ended. */
final class JdbcPausedRunStore implements PausedRunStore {

    private static final String HELD = " WHERE run_key = ? AND holder = ?";

    private final Database database;
    private volatile boolean used;

    JdbcPausedRunStore(Database database) {
        this.database = database;
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public boolean add(String key, byte[] content, Instant expiry) {
        try {
            return update(
                    "INSERT INTO agent_tools_paused_run (run_key, content, holder, lease_millis, expires_millis)"
                            + " VALUES (?, ?, '', 0, ?)",
                    key,
                    content,
                    expiry.toEpochMilli());
        } catch (DuplicateKeyException ex) {
            return false;
        }
    }

    @Override
    public boolean contains(String key, Instant now) {
        return run(tx -> tx.sql("SELECT COUNT(*) FROM agent_tools_paused_run WHERE run_key = ? AND expires_millis > ?")
                        .params(key, now.toEpochMilli())
                        .query(Integer.class)
                        .single())
                > 0;
    }

    @Override
    public Optional<byte[]> take(String key, String holder, Instant now, Instant leaseEnd) {
        return run(tx -> {
            int taken = tx.sql("""
                            UPDATE agent_tools_paused_run
                            SET holder = :holder, lease_millis = :end, expires_millis = GREATEST(expires_millis, :end)
                            WHERE run_key = :key AND lease_millis <= :now AND expires_millis > :now""")
                    .param("holder", holder)
                    .param("end", leaseEnd.toEpochMilli())
                    .param("key", key)
                    .param("now", now.toEpochMilli())
                    .update();
            return taken == 0 ? Optional.empty() : lockedContent(tx, key);
        });
    }

    @Override
    public boolean renew(String key, String holder, Instant leaseEnd) {
        long end = leaseEnd.toEpochMilli();
        return update(
                "UPDATE agent_tools_paused_run SET lease_millis = ?, expires_millis = GREATEST(expires_millis, ?)"
                        + HELD,
                end,
                end,
                key,
                holder);
    }

    @Override
    public boolean save(String key, String holder, byte[] content, Instant expiry) {
        return update(
                "UPDATE agent_tools_paused_run SET content = ?, expires_millis = ?" + HELD,
                content,
                expiry.toEpochMilli(),
                key,
                holder);
    }

    @Override
    public boolean release(String key, String holder) {
        return update("UPDATE agent_tools_paused_run SET holder = '', lease_millis = 0" + HELD, key, holder);
    }

    @Override
    public boolean remove(String key, String holder) {
        return update("DELETE FROM agent_tools_paused_run" + HELD, key, holder);
    }

    @Override
    public Optional<byte[]> drop(String key) {
        return run(tx -> {
            Optional<byte[]> content = lockedContent(tx, key);
            if (content.isPresent()) {
                tx.sql("DELETE FROM agent_tools_paused_run WHERE run_key = ?")
                        .param(key)
                        .update();
            }
            return content;
        });
    }

    /** Removes the expired runs, on an instance that has used the table. */
    void sweep(Instant now) {
        if (used) {
            database.drain(tx -> {
                tx.lockSweep();
                return tx.deleteUpTo("agent_tools_paused_run", "run_key", "expires_millis", now.toEpochMilli());
            });
        }
    }

    private static Optional<byte[]> lockedContent(Transaction tx, String key) {
        return tx.sql("SELECT content FROM agent_tools_paused_run WHERE run_key = ? FOR UPDATE")
                .param(key)
                .query((row, number) -> row.getBytes(1))
                .optional();
    }

    private boolean update(String sql, Object... parameters) {
        return run(tx -> tx.sql(sql).params(parameters).update()) > 0;
    }

    private <T> T run(Database.Work<T> work) {
        used = true;
        return database.run(work);
    }
}
