package dev.agenttools.internal.output;

import dev.agenttools.internal.artifact.Page;
import java.io.InputStream;
import java.io.Reader;
import java.util.Iterator;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.io.InputStreamSource;
import org.springframework.core.io.Resource;
import org.springframework.util.ClassUtils;

/** Recognizes and closes results whose content is still to be read when the tool returns. */
final class StreamedResults {

    private static final Log logger = LogFactory.getLog(StreamedResults.class);
    private static final boolean REACTOR =
            ClassUtils.isPresent("reactor.core.publisher.Flux", StreamedResults.class.getClassLoader());

    private StreamedResults() {}

    static boolean is(Object value) {
        return !(value instanceof String)
                && (value instanceof InputStream
                        || value instanceof Reader
                        || value instanceof Page
                        || value instanceof BaseStream
                        || value instanceof Iterator
                        || (value instanceof AutoCloseable && value instanceof Iterable)
                        || value instanceof InputStreamSource
                        || (REACTOR && Publishers.is(value)));
    }

    /** Whether a type's content is still to come, so that its getters say nothing of it. */
    static boolean isPending(Class<?> type) {
        return InputStream.class.isAssignableFrom(type)
                || Reader.class.isAssignableFrom(type)
                || Future.class.isAssignableFrom(type)
                || (REACTOR && Publishers.isPublisher(type));
    }

    /** Closes a value if it is streamed. A failure to close is only logged, because the content has been read. */
    static void close(Object value) {
        if (!is(value)) {
            return;
        }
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
}
