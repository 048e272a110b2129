package dev.agenttools.artifact;

import dev.agenttools.ArtifactStore;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** An artifact that the caller may read. */
record Artifact(ArtifactStore store, String id, ArtifactStore.Metadata metadata) {

    /** Opens the content. Every scan reads through this, so this is where each one stops when its time is up. */
    InputStream open(long offset, BooleanSupplier cancelled) throws IOException {
        InputStream content = store.open(id, offset);
        return new InputStream() {
            @Override
            public int read() throws IOException {
                return content.read();
            }

            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                if (cancelled.getAsBoolean()) {
                    throw new CancellationException("Nobody waits for the page any more");
                }
                return content.read(bytes, from, length);
            }

            @Override
            public void close() throws IOException {
                content.close();
            }
        };
    }
}
