package dev.agenttools.internal.output;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import reactor.core.Exceptions;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Signal;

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
        ItemSubscriber subscriber = new ItemSubscriber(action);
        try {
            Flux.from((Publisher<?>) publisher)
                    .doOnDiscard(DataBuffer.class, DataBufferUtils::release)
                    .contextCapture()
                    .subscribe(subscriber);
            subscriber.drain();
        } finally {
            subscriber.close();
        }
    }

    /**
     * Takes an item at once if it comes on the reading thread. A producer that loops inside {@code subscribe}, as one
     * from {@code Flux.create} may, would otherwise have all its items buffered before the first is read.
     */
    private static final class ItemSubscriber extends BaseSubscriber<Object> {

        private final Thread reader = Thread.currentThread();
        private final BlockingQueue<Signal<Object>> signals = new LinkedBlockingQueue<>();
        private final Consumer<Object> action;
        private volatile boolean closed;

        ItemSubscriber(Consumer<Object> action) {
            this.action = action;
        }

        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            request(PREFETCH);
        }

        @Override
        protected void hookOnNext(Object item) {
            if (Thread.currentThread().equals(reader) && signals.isEmpty() && !closed) {
                take(item);
            } else {
                signals.add(Signal.next(item));
                releaseIfClosed();
            }
        }

        @Override
        protected void hookOnComplete() {
            signals.add(Signal.complete());
        }

        @Override
        protected void hookOnError(Throwable failure) {
            signals.add(Signal.error(failure));
        }

        void drain() {
            try {
                for (Signal<Object> signal = signals.take(); !signal.isOnComplete(); signal = signals.take()) {
                    Throwable failure = signal.getThrowable();
                    if (failure != null) {
                        throw Exceptions.propagate(failure);
                    }
                    take(signal.get());
                }
            } catch (InterruptedException ex) {
                Thread.currentThread().interrupt();
                throw new CancellationException("Nobody waits for the output any more");
            }
        }

        void close() {
            closed = true;
            cancel();
            releaseIfClosed();
        }

        private void take(@Nullable Object item) {
            if (item != null) {
                action.accept(item);
                request(1);
            }
        }

        private void releaseIfClosed() {
            for (Signal<Object> left = closed ? signals.poll() : null; left != null; left = signals.poll()) {
                if (left.get() instanceof DataBuffer buffer) {
                    DataBufferUtils.release(buffer);
                }
            }
        }
    }
}
