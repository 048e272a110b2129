package dev.agenttools.internal.engine;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContextThreadLocalAccessor;
import org.springframework.util.ClassUtils;
import org.springframework.web.context.request.RequestAttributesThreadLocalAccessor;

/** What is bound to a caller's thread: security context, trace, MDC, locale, request and the application's own. */
public final class ThreadContext {

    /** Spring Security and Micrometer register themselves here, and so may the application. */
    private static final ContextSnapshotFactory REGISTERED =
            ContextSnapshotFactory.builder().clearMissing(true).build();

    /** These stay out of the shared registry, where they would change how the whole application propagates. */
    private static final ContextSnapshotFactory UNREGISTERED = ContextSnapshotFactory.builder()
            .contextRegistry(unregistered())
            .clearMissing(true)
            .build();

    private final ContextSnapshot unregistered = UNREGISTERED.captureAll();
    private final ContextSnapshot registered = REGISTERED.captureAll();

    private ThreadContext() {}

    /** Takes a snapshot of the current thread. */
    public static ThreadContext capture() {
        return new ThreadContext();
    }

    /** Runs a task with the snapshot in place of what the current thread has, and leaves nothing behind. */
    @SuppressWarnings("try")
    public <T extends @Nullable Object, E extends Throwable> T call(Task<T, E> task) throws E {
        // The MDC goes first, because opening a trace's scope writes to it.
        try (ContextSnapshot.Scope outer = unregistered.setThreadLocals();
                ContextSnapshot.Scope inner = registered.setThreadLocals()) {
            return task.call();
        }
    }

    private static ContextRegistry unregistered() {
        ContextRegistry registry = new ContextRegistry()
                .registerThreadLocalAccessor(new Slf4jThreadLocalAccessor())
                .registerThreadLocalAccessor(new LocaleContextThreadLocalAccessor());
        ClassLoader loader = ThreadContext.class.getClassLoader();
        if (ClassUtils.isPresent("org.springframework.web.context.request.RequestContextHolder", loader)
                && ClassUtils.isPresent("jakarta.servlet.ServletRequest", loader)) {
            registry.registerThreadLocalAccessor(new RequestAttributesThreadLocalAccessor());
        }
        return registry;
    }

    /** Code that may throw. */
    @FunctionalInterface
    public interface Task<T extends @Nullable Object, E extends Throwable> {

        T call() throws E;
    }
}
