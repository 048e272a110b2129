package dev.agenttools.internal.engine;

import io.micrometer.context.ThreadLocalAccessor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestAttributesThreadLocalAccessor;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.context.request.async.AsyncWebRequest;
import org.springframework.web.context.request.async.WebAsyncManager;
import org.springframework.web.context.request.async.WebAsyncUtils;

/** Carries the current servlet request to other threads. It is loaded only where there can be one. */
final class RequestAccessor implements ThreadLocalAccessor<RequestAttributes> {

    private final RequestAttributesThreadLocalAccessor springs = new RequestAttributesThreadLocalAccessor();

    @Override
    public Object key() {
        return springs.key();
    }

    @Override
    public @Nullable RequestAttributes getValue() {
        RequestAttributes current = RequestContextHolder.getRequestAttributes();
        return current instanceof ServletRequestAttributes original && !(current instanceof AsyncAttributes)
                ? new AsyncAttributes(original, Objects.requireNonNull(springs.getValue()))
                : current;
    }

    @Override
    public void setValue(RequestAttributes value) {
        springs.setValue(value);
    }

    @Override
    public void setValue() {
        springs.setValue();
    }

    /**
     * The tools of a streamed chat run after the controller has returned. Spring's snapshot still has the request-scoped
     * beans that existed by then, but refuses new ones. So while the response is under way, we go to the request itself.
     */
    private static final class AsyncAttributes extends ServletRequestAttributes {

        private final ServletRequestAttributes original;
        private final RequestAttributes snapshot;
        private final @Nullable WebAsyncManager async;

        AsyncAttributes(ServletRequestAttributes original, RequestAttributes snapshot) {
            super(original.getRequest(), original.getResponse());
            this.original = original;
            this.snapshot = snapshot;
            this.async =
                    (WebAsyncManager) snapshot.getAttribute(WebAsyncUtils.WEB_ASYNC_MANAGER_ATTRIBUTE, SCOPE_REQUEST);
        }

        @Override
        public @Nullable Object getAttribute(String name, int scope) {
            return response() != null ? super.getAttribute(name, scope) : snapshot.getAttribute(name, scope);
        }

        @Override
        public void setAttribute(String name, Object value, int scope) {
            if (response() != null) {
                super.setAttribute(name, value, scope);
            } else {
                snapshot.setAttribute(name, value, scope);
            }
        }

        @Override
        public void removeAttribute(String name, int scope) {
            if (response() != null) {
                super.removeAttribute(name, scope);
            } else {
                snapshot.removeAttribute(name, scope);
            }
        }

        @Override
        public String[] getAttributeNames(int scope) {
            return response() != null ? super.getAttributeNames(scope) : snapshot.getAttributeNames(scope);
        }

        @Override
        public void registerDestructionCallback(String name, Runnable callback, int scope) {
            AsyncWebRequest response = response();
            if (response != null && scope == SCOPE_REQUEST) {
                response.addCompletionHandler(callback);
            } else {
                // The snapshot would keep the callback to itself, and never run it.
                original.registerDestructionCallback(name, callback, scope);
            }
        }

        /** The asynchronous response that is under way, if there is one. */
        private @Nullable AsyncWebRequest response() {
            return async != null && async.isConcurrentHandlingStarted() ? async.getAsyncWebRequest() : null;
        }
    }
}
