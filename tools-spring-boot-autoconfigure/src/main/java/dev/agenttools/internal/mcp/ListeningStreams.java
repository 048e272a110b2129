package dev.agenttools.internal.mcp;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.DeferredResultProcessingInterceptor;
import org.springframework.web.context.request.async.WebAsyncUtils;

/** The requests on which clients wait for notifications. They never end, so a graceful shutdown would wait in vain. */
final class ListeningStreams implements DeferredResultProcessingInterceptor {

    private final Set<DeferredResult<?>> open = ConcurrentHashMap.newKeySet();

    void watch(HttpServletRequest request) {
        WebAsyncUtils.getAsyncManager(request).registerDeferredResultInterceptor(ListeningStreams.class, this);
    }

    void endAll() {
        open.forEach(stream -> stream.setResult(null));
    }

    @Override
    public <T> void preProcess(NativeWebRequest request, DeferredResult<T> stream) {
        open.add(stream);
    }

    @Override
    public <T> void afterCompletion(NativeWebRequest request, DeferredResult<T> stream) {
        open.remove(stream);
    }
}
