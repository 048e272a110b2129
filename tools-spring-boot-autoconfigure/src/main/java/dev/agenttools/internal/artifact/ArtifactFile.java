package dev.agenttools.internal.artifact;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.agenttools.ArtifactStore.Metadata;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;

/**
 * The file format: a signature, a version byte, the creation time, size and line count as 64-bit numbers, the owner's
 * digest, and then the content.
 */
final class ArtifactFile {

    private static final byte[] SIGNATURE = "agent-tools-artifact".getBytes(US_ASCII);
    private static final byte VERSION = 1;
    private static final int OWNER_SIZE = 64;

    static final int HEADER_SIZE = SIGNATURE.length + 1 + 3 * Long.BYTES + OWNER_SIZE;

    private ArtifactFile() {}

    static byte[] draftHeader() {
        return Arrays.copyOf(SIGNATURE, HEADER_SIZE);
    }

    static byte[] header(Metadata metadata) {
        return ByteBuffer.allocate(HEADER_SIZE)
                .put(SIGNATURE)
                .put(VERSION)
                .putLong(metadata.created().toEpochMilli())
                .putLong(metadata.size())
                .putLong(metadata.lines())
                .put(metadata.owner().getBytes(US_ASCII))
                .array();
    }

    /** Reads the header. A file of another version, or one that a power failure left short, has none. */
    static Optional<Metadata> metadata(Path file) throws IOException {
        byte[] header = readHeader(file);
        if (!isSigned(header) || header[SIGNATURE.length] != VERSION) {
            return Optional.empty();
        }
        ByteBuffer fields = ByteBuffer.wrap(header).position(SIGNATURE.length + 1);
        Instant created = Instant.ofEpochMilli(fields.getLong());
        long size = fields.getLong();
        long lines = fields.getLong();
        String owner = new String(header, fields.position(), OWNER_SIZE, US_ASCII);
        return Files.size(file) == HEADER_SIZE + size
                ? Optional.of(new Metadata(owner, created, size, lines))
                : Optional.empty();
    }

    /** Whether some version of the store wrote the file. */
    static boolean isSigned(Path file) throws IOException {
        return isSigned(readHeader(file));
    }

    private static boolean isSigned(byte[] header) {
        return header.length == HEADER_SIZE
                && Arrays.equals(header, 0, SIGNATURE.length, SIGNATURE, 0, SIGNATURE.length);
    }

    private static byte[] readHeader(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
            return in.readNBytes(HEADER_SIZE);
        }
    }
}
