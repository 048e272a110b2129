package dev.agenttools.internal.artifact;

import dev.agenttools.ArtifactStore;
import dev.agenttools.ToolExecutionContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CancellationException;

/** An artifact that the caller may read. */
record Artifact(ArtifactStore store, String id, ArtifactStore.Metadata metadata) {

    static void stopIfCancelled(ToolExecutionContext context) {
        if (context.isCancelled()) {
            throw new CancellationException("Nobody waits for the page any more");
        }
    }

    /** Opens the content as a stream that fails once its reader's time is up. */
    InputStream open(long offset, ToolExecutionContext context) throws IOException {
        InputStream content = store.open(id, offset);
        return new InputStream() {
            @Override
            public int read() throws IOException {
                return content.read();
            }

            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                stopIfCancelled(context);
                return content.read(bytes, from, length);
            }

            @Override
            public void close() throws IOException {
                content.close();
            }
        };
    }
}
