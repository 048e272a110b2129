package dev.agenttools.internal.jdbc;

import static dev.agenttools.internal.jdbc.JdbcArtifactStore.CHUNK_SIZE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads an artifact chunk by chunk. Only its recorded size ends the stream, never a chunk that is missing. */
final class ChunkReader extends InputStream {

    private final Database database;
    private final String id;
    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private long next;
    private boolean atLastChunk;

    ChunkReader(Database database, String id, long offset) {
        this.database = database;
        this.id = id;
        this.next = offset;
    }

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(buffer.get()) : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, buffer.remaining());
        buffer.get(bytes, offset, count);
        return count;
    }

    private boolean fill() throws IOException {
        if (!buffer.hasRemaining() && !atLastChunk) {
            Chunk chunk = fetch(next / CHUNK_SIZE).orElseThrow(() -> new IOException("There is no such artifact"));
            if (next < chunk.artifactSize()) {
                byte[] content = chunk.content();
                int skipped = (int) (next % CHUNK_SIZE);
                if (content == null || content.length <= skipped) {
                    throw new IOException("A part of the artifact is missing");
                }
                buffer = ByteBuffer.wrap(content).position(skipped);
                next += buffer.remaining();
            }
            atLastChunk = next >= chunk.artifactSize();
        }
        return buffer.hasRemaining();
    }

    private Optional<Chunk> fetch(long chunk) throws IOException {
        try {
            return database.run(tx -> tx.sql("""
                            SELECT a.size_bytes, c.content FROM agent_tools_artifact a
                            LEFT JOIN agent_tools_artifact_chunk c ON c.artifact_id = a.id AND c.chunk_number = ?
                            WHERE a.id = ? AND a.state = 'ready'
                            """)
                    .params(chunk, id)
                    .query((row, number) -> new Chunk(row.getLong(1), row.getBytes(2)))
                    .optional());
        } catch (RuntimeException ex) {
            throw new IOException("The artifact cannot be read from the database", ex);
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Chunk(long artifactSize, byte @Nullable [] content) {}
}
