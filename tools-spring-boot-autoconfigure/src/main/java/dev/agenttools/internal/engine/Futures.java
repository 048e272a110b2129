package dev.agenttools.internal.engine;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Brings the kinds of later value that a tool may return to one, and failures out of their wrappers. */
public final class Futures {

    private static final boolean REACTOR =
            ClassUtils.isPresent("reactor.core.publisher.Mono", Futures.class.getClassLoader());

    private static final int MOST_CAUSES = 32;

    private Futures() {}

    /** Whether the type is Reactor's {@code Mono}. It is safe to ask without Reactor. */
    public static boolean isMono(Class<?> type) {
        return REACTOR && Mono.class.isAssignableFrom(type);
    }

    /** Whether values of the type stand for a later value. */
    public static boolean isDeferred(Class<?> type) {
        return CompletionStage.class.isAssignableFrom(type) || Future.class.isAssignableFrom(type) || isMono(type);
    }

    /**
     * The value as a future whose cancellation reaches the source. A {@code Mono} is subscribed to, and a plain
     * {@link Future}, which cannot call back, is waited for.
     *
     * @param attempt goes into the context of a {@code Mono}, whose nested calls may be made on any thread
     */
    @SuppressWarnings("unchecked")
    public static CompletableFuture<@Nullable Object> of(@Nullable Object value, @Nullable Attempt attempt)
            throws Throwable {
        if (value instanceof CompletionStage<?> stage) {
            return (CompletableFuture<@Nullable Object>) stage.toCompletableFuture();
        }
        if (REACTOR && value instanceof Mono<?> mono) {
            return (CompletableFuture<@Nullable Object>) Reactor.subscribe(mono, attempt);
        }
        return CompletableFuture.completedFuture(value instanceof Future<?> future ? waitFor(future) : value);
    }

    /** The failure without the wrappers that futures and proxies put around it. */
    public static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        boolean wrapper = failure instanceof CompletionException || failure instanceof UndeclaredThrowableException;
        return wrapper && cause != null ? unwrap(cause) : failure;
    }

    /** The failure and then its causes. It ends even if they form a cycle. */
    public static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
    }

    private static @Nullable Object waitFor(Future<?> future) throws Throwable {
        try {
            return future.get();
        } catch (ExecutionException ex) {
            throw ex.getCause() != null ? ex.getCause() : ex;
        } catch (InterruptedException ex) {
            future.cancel(true);
            throw ex;
        }
    }

    /** This class is loaded only where Reactor is present. */
    private static final class Reactor {
        static CompletableFuture<?> subscribe(Mono<?> mono, @Nullable Attempt attempt) {
            return (attempt == null ? mono : mono.contextWrite(Context.of(Attempt.class, attempt)))
                    .contextCapture()
                    .toFuture();
        }
    }
}
