package dev.agenttools.output;

import dev.agenttools.artifact.Page;
import java.io.InputStream;
import java.io.Reader;
import java.util.Iterator;
import java.util.stream.BaseStream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.io.InputStreamSource;
import org.springframework.core.io.Resource;
import org.springframework.util.ClassUtils;

/** Results whose content is still to be read when the tool returns. */
final class Streamed {

    private static final Log logger = LogFactory.getLog(Streamed.class);
    private static final boolean REACTOR =
            ClassUtils.isPresent("reactor.core.publisher.Flux", Streamed.class.getClassLoader());
    private static final long CLOSE_WAIT_MILLIS = 50;

    private Streamed() {}

    static boolean is(Object value) {
        return !(value instanceof String)
                && (value instanceof InputStream
                        || value instanceof Reader
                        || value instanceof Page
                        || value instanceof BaseStream
                        || value instanceof Iterator
                        || value instanceof InputStreamSource
                        || (REACTOR && Publishers.is(value)));
    }

    /** Closes a value that no thread is reading. What was read stands even if this fails. */
    static void close(Object value) {
        try {
            if (value instanceof AutoCloseable closeable) {
                closeable.close();
            } else if (value instanceof Resource resource && resource.isOpen()) {
                resource.getInputStream().close();
            }
        } catch (Exception ex) {
            logger.debug("Could not close a result: " + ex.getClass().getName());
        }
    }

    /** Closes a value that another thread may be reading, without waiting for that thread. */
    static void abort(Object value) {
        if (!(value instanceof AutoCloseable || value instanceof Resource)) {
            return;
        }
        // Closing a reader takes the lock that a blocked read holds.
        Thread closer = new Thread(null, () -> close(value), "agent-tools-close", 0, false);
        closer.setDaemon(true);
        closer.start();
        try {
            closer.join(CLOSE_WAIT_MILLIS);
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
        }
    }
}
