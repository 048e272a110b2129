package dev.agenttools.output;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import reactor.core.publisher.Flux;

/** Reads reactive results. It is loaded only where Reactor is present. */
final class Publishers {

    private static final int PREFETCH = 32;

    private Publishers() {}

    static boolean is(Object value) {
        return value instanceof Publisher;
    }

    static boolean isPublisher(Class<?> type) {
        return Publisher.class.isAssignableFrom(type);
    }

    /** Hands over each item on the calling thread, and cancels the subscription however that ends. */
    static void forEach(Object publisher, Consumer<Object> action) {
        try (Stream<?> items = Flux.from((Publisher<?>) publisher)
                .doOnDiscard(DataBuffer.class, DataBufferUtils::release)
                .toStream(PREFETCH)) {
            items.forEach(action);
        }
    }
}
