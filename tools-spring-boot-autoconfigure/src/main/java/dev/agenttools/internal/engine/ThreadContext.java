package dev.agenttools.internal.engine;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import io.micrometer.context.ThreadLocalAccessor;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContextThreadLocalAccessor;
import org.springframework.util.ClassUtils;

/** What is bound to a caller's thread: security context, trace, MDC, locale, request and the application's own. */
public final class ThreadContext {

    /** The MDC is restored first, because opening a trace's scope writes to it. */
    private static final ContextSnapshotFactory FIRST =
            snapshotsOf(new ContextRegistry().registerThreadLocalAccessor(new Slf4jThreadLocalAccessor()));

    /** Spring Security and Micrometer register themselves here, and so may the application. */
    private static final ContextSnapshotFactory SHARED = snapshotsOf(ContextRegistry.getInstance());

    /** These stay out of the shared registry, where they would change how the whole application propagates. */
    private static final ContextRegistry OWN = ownRegistry();

    private static final ContextSnapshotFactory LAST = snapshotsOf(OWN);

    private final ContextSnapshot first = FIRST.captureAll();
    private final ContextSnapshot shared = SHARED.captureAll();
    private final ContextSnapshot last = LAST.captureAll();

    private ThreadContext() {}

    /** Takes a snapshot of the current thread. */
    public static ThreadContext capture() {
        return new ThreadContext();
    }

    /**
     * Carries one more value with each call. It is restored after all others, so its accessor can read them.
     *
     * @param accessor one whose key is a text
     * @return what stops that
     */
    public static Runnable carry(ThreadLocalAccessor<?> accessor) {
        OWN.registerThreadLocalAccessor(accessor);
        return () -> OWN.removeThreadLocalAccessor((String) accessor.key());
    }

    /** Runs an action with the thread locals that a Reactor context has values for, and keeps the others. */
    @SuppressWarnings("try")
    public static <T> T callIn(Object reactorContext, Supplier<T> action) {
        try (ContextSnapshot.Scope scope =
                ContextSnapshotFactory.builder().build().setThreadLocalsFrom(reactorContext)) {
            return action.get();
        }
    }

    /** Runs a task with the snapshot in place of what the current thread has, and leaves nothing behind. */
    @SuppressWarnings("try")
    public <T extends @Nullable Object, E extends Throwable> T call(Task<T, E> task) throws E {
        try (ContextSnapshot.Scope outer = first.setThreadLocals();
                ContextSnapshot.Scope middle = shared.setThreadLocals();
                ContextSnapshot.Scope inner = last.setThreadLocals()) {
            return task.call();
        }
    }

    private static ContextSnapshotFactory snapshotsOf(ContextRegistry registry) {
        return ContextSnapshotFactory.builder()
                .contextRegistry(registry)
                .clearMissing(true)
                .build();
    }

    private static ContextRegistry ownRegistry() {
        ContextRegistry registry =
                new ContextRegistry().registerThreadLocalAccessor(new LocaleContextThreadLocalAccessor());
        ClassLoader loader = ThreadContext.class.getClassLoader();
        if (ClassUtils.isPresent("org.springframework.web.context.request.RequestContextHolder", loader)
                && ClassUtils.isPresent("jakarta.servlet.ServletRequest", loader)) {
            registry.registerThreadLocalAccessor(new RequestAccessor());
        }
        return registry;
    }

    /** Code that may throw. */
    @FunctionalInterface
    public interface Task<T extends @Nullable Object, E extends Throwable> {
        T call() throws E;
    }
}
