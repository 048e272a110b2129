package dev.agenttools;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Optional;

/**
 * Keeps output that is over the limit, as bytes under an id. Declare a bean of this type to replace the default store.
 *
 * <p>The library makes the ids, redacts the content, checks owner and age, pages, searches, and decides when to sweep.
 * A store must be thread-safe and must use constant memory for content of any size. It may fail with any exception,
 * which costs the artifact and not the call, but <b>it should bound its own waiting</b>: when a tool's
 * timeout ends the wait for a result, the thread that writes it is only interrupted.
 */
public interface ArtifactStore {

    /**
     * Starts an artifact, which no reader sees until it is committed.
     *
     * @param id 32 lower-case hexadecimal digits that were never used before
     */
    Draft create(String id) throws IOException;

    /** Returns what was committed under an id, or empty if nothing was or it has been removed. */
    Optional<Metadata> find(String id) throws IOException;

    /**
     * Opens the content from a byte offset on, without reading what lies before it. At or past the end, the stream is
     * empty. If the artifact is removed meanwhile, the stream either goes on or fails; it never ends early.
     *
     * @throws IOException if there is no such artifact; this may also wait until the first read
     */
    InputStream open(String id, long offset) throws IOException;

    /**
     * Removes the artifacts that were created before a moment, and then the oldest until the {@linkplain
     * Metadata#size() sizes} of the rest add up to no more than a total. It also removes what a process that died
     * left of its drafts, but no draft that is still being written, and nothing that the store did not write. Several
     * sweeps may run at once.
     */
    void sweep(Instant createdBefore, long maxTotalSize) throws IOException;

    /** An artifact that is being written, by one thread at a time. */
    interface Draft extends Closeable {

        /** Appends bytes. The caller reuses the array afterwards. */
        void write(byte[] bytes, int offset, int length) throws IOException;

        /** Makes the whole artifact visible in one step. It is called at most once. */
        void commit(Metadata metadata) throws IOException;

        /** Discards the draft unless it was committed. It is always called, also after a failure. */
        @Override
        void close() throws IOException;
    }

    /**
     * What a store keeps beside the content, and returns unchanged.
     *
     * @param owner a digest of the owner, as 64 hexadecimal digits
     * @param created when the artifact was completed, in whole milliseconds
     * @param size the number of bytes that were written
     * @param lines the number of lines
     */
    record Metadata(String owner, Instant created, long size, long lines) {}
}
