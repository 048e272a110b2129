package dev.agenttools.internal.jdbc;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Removes artifacts in two steps: a mark hides one at once, and its chunks then go in small transactions. Any instance
 * finishes what another has left.
 */
record ArtifactSweep(Instant createdBefore, long maxTotalSize) {

    private static final long ABANDONED_MICROS = TimeUnit.HOURS.toMicros(1);
    private static final int ARTIFACTS_PER_BATCH = 2_000;
    private static final int CHUNKS_PER_BATCH = 128;

    void runOn(Database database) {
        List<Database.Work<Integer>> steps =
                List.of(ArtifactSweep::markAbandoned, this::markOldest, ArtifactSweep::deleteMarked);
        for (Database.Work<Integer> step : steps) {
            database.drain(tx -> {
                tx.lockSweep();
                return step.run(tx);
            });
        }
    }

    static int markRemoved(Transaction tx, String... ids) {
        return tx.sql("UPDATE agent_tools_artifact SET state = 'removed' WHERE id IN (:ids)")
                .param("ids", List.of(ids))
                .update();
    }

    private static int markAbandoned(Transaction tx) {
        return tx.sql("UPDATE agent_tools_artifact SET state = 'removed' WHERE state = 'draft' AND written_micros < "
                        + Dialect.NOW_MICROS + " - ?")
                .param(ABANDONED_MICROS)
                .update();
    }

    /** The total is read under the lock, or two instances would each make room for the same excess. */
    private int markOldest(Transaction tx) {
        List<Stored> oldest = tx.sql("""
                        SELECT id, created_millis, size_bytes FROM agent_tools_artifact WHERE state = 'ready'
                        ORDER BY state, created_millis FETCH FIRST ? ROWS ONLY
                        """)
                .param(ARTIFACTS_PER_BATCH)
                .query((row, n) -> new Stored(row.getString(1), Instant.ofEpochMilli(row.getLong(2)), row.getLong(3)))
                .list();
        // Adding up all sizes takes long, and is needless while a whole batch is too old.
        long total =
                oldest.isEmpty() || oldest.get(oldest.size() - 1).created().isBefore(createdBefore) ? 0 : totalSize(tx);
        int due = 0;
        while (due < oldest.size()
                && (total > maxTotalSize || oldest.get(due).created().isBefore(createdBefore))) {
            total -= oldest.get(due++).size();
        }
        return due == 0
                ? 0
                : markRemoved(tx, oldest.stream().limit(due).map(Stored::id).toArray(String[]::new));
    }

    private static long totalSize(Transaction tx) {
        return tx.sql("SELECT COALESCE(SUM(size_bytes), 0) FROM agent_tools_artifact WHERE state = 'ready'")
                .query(Long.class)
                .single();
    }

    private static int deleteMarked(Transaction tx) {
        List<String> ids = tx.sql("SELECT id FROM agent_tools_artifact WHERE state = 'removed' FETCH FIRST ? ROWS ONLY")
                .param(CHUNKS_PER_BATCH)
                .query((row, number) -> row.getString(1))
                .list();
        if (ids.isEmpty()) {
            return 0;
        }
        List<Object[]> chunks = tx.sql("""
                        SELECT artifact_id, chunk_number FROM agent_tools_artifact_chunk
                        WHERE artifact_id IN (:ids) FETCH FIRST :most ROWS ONLY
                        """)
                .param("ids", ids)
                .param("most", CHUNKS_PER_BATCH)
                .query((row, number) -> new Object[] {row.getString(1), row.getLong(2)})
                .list();
        if (!chunks.isEmpty()) {
            tx.sql("DELETE FROM agent_tools_artifact_chunk WHERE (artifact_id, chunk_number) IN (:chunks)")
                    .param("chunks", chunks)
                    .update();
        }
        return chunks.size() + tx.sql("""
                        DELETE FROM agent_tools_artifact a WHERE id IN (:ids)
                        AND NOT EXISTS (SELECT 1 FROM agent_tools_artifact_chunk c WHERE c.artifact_id = a.id)
                        """).param("ids", ids).update();
    }

    private record Stored(String id, Instant created, long size) {}
}
