package dev.agenttools.internal.jdbc;

import dev.agenttools.ArtifactStore;
import java.io.InputStream;
import java.time.Instant;
import java.util.Optional;

/** Keeps artifacts as rows of chunks. Each chunk is a transaction, so a slow tool or reader holds no connection. */
final class JdbcArtifactStore implements ArtifactStore {

    /** Part of the stored format. */
    static final int CHUNK_SIZE = 128 * 1024;

    private final Database database;

    JdbcArtifactStore(Database database) {
        this.database = database;
    }

    @Override
    public Draft create(String id) {
        return new ChunkWriter(database, id);
    }

    @Override
    public Optional<Metadata> find(String id) {
        return database.run(tx -> tx.sql("""
                        SELECT owner_digest, created_millis, size_bytes, line_count
                        FROM agent_tools_artifact WHERE id = ? AND state = 'ready'
                        """)
                .param(id)
                .query((row, number) -> new Metadata(
                        row.getString("owner_digest"),
                        Instant.ofEpochMilli(row.getLong("created_millis")),
                        row.getLong("size_bytes"),
                        row.getLong("line_count")))
                .optional());
    }

    @Override
    public InputStream open(String id, long offset) {
        return new ChunkReader(database, id, offset);
    }

    @Override
    public void sweep(Instant createdBefore, long maxTotalSize) {
        new ArtifactSweep(createdBefore, maxTotalSize).runOn(database);
    }
}
