package dev.agenttools.internal.jdbc;

import static dev.agenttools.internal.jdbc.JdbcArtifactStore.CHUNK_SIZE;

import dev.agenttools.ArtifactStore;
import dev.agenttools.ArtifactStore.Metadata;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes an artifact chunk by chunk. One that fits a chunk takes a single transaction. */
final class ChunkWriter implements ArtifactStore.Draft {

    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final Database database;
    private final String id;
    private long chunks;
    private boolean discardOnClose;
    private boolean failed;

    ChunkWriter(Database database, String id) {
        this.database = database;
        this.id = id;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            if (buffer.size() == CHUNK_SIZE) {
                flush(null);
            }
            int part = Math.min(length - done, CHUNK_SIZE - buffer.size());
            buffer.write(bytes, offset + done, part);
            done += part;
        }
    }

    @Override
    public void commit(Metadata metadata) {
        flush(metadata);
    }

    @Override
    public void close() {
        if (discardOnClose) {
            discardOnClose = false;
            Database.Work<?> discard = tx -> ArtifactSweep.markRemoved(tx, id);
            // After a failure the caller must not wait out a second timeout.
            if (failed) {
                database.runLater(discard);
            } else {
                database.runCleanup(discard);
            }
        }
    }

    /** Stores the buffer, and with the last chunk's metadata makes the artifact visible. */
    private void flush(@Nullable Metadata metadata) {
        discardOnClose = true;
        failed = true;
        byte[] content = buffer.toByteArray();
        long number = chunks;
        database.run(tx -> {
            lockDraft(tx, number == 0);
            if (metadata != null) {
                publish(tx, metadata);
            }
            return tx.sql(
                            "INSERT INTO agent_tools_artifact_chunk (artifact_id, chunk_number, content) VALUES (?, ?, ?)")
                    .params(id, number, content)
                    .update();
        });
        failed = false;
        buffer.reset();
        chunks++;
        discardOnClose = metadata == null;
    }

    /** Renews the draft's timestamp and locks its row, so that a concurrent sweep cannot remove it as abandoned. */
    private void lockDraft(Transaction tx, boolean isNew) {
        String sql = isNew
                ? "INSERT INTO agent_tools_artifact (written_micros, id, state) VALUES (%s, ?, 'draft')"
                : "UPDATE agent_tools_artifact SET written_micros = %s WHERE id = ? AND state = 'draft'";
        if (tx.sql(sql.formatted(Dialect.NOW_MICROS)).param(id).update() == 0) {
            throw new IllegalStateException("The draft was idle for so long that it has been swept");
        }
    }

    private void publish(Transaction tx, Metadata metadata) {
        tx.sql("""
                        UPDATE agent_tools_artifact
                        SET state = 'ready', owner_digest = ?, created_millis = ?, size_bytes = ?, line_count = ?
                        WHERE id = ?
                        """)
                .params(metadata.owner(), metadata.created().toEpochMilli(), metadata.size(), metadata.lines(), id)
                .update();
    }
}
