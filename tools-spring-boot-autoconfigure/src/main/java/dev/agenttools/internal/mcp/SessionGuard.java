package dev.agenttools.internal.mcp;

import io.modelcontextprotocol.spec.HttpHeaders;
import java.net.http.HttpRequest;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Lets each HTTP request of a lost session learn that it was rejected. At the first 404, the SDK's transport deletes
 * the session and then drops all of its requests, after which nobody could say which of them ran.
 */
final class SessionGuard {

    private final Sinks.Empty<Void> released = Sinks.empty();
    private volatile boolean hadSession;

    /** Lets the transport delete the session. */
    void release() {
        released.tryEmitEmpty();
    }

    /** We name the SDK's interface in text, because javac warns of its annotations unless JSR 305 is present. */
    Object asCustomizer() {
        Class<?> type = ClassUtils.resolveClassName(
                "io.modelcontextprotocol.client.transport.customizer.McpAsyncHttpClientRequestCustomizer",
                getClass().getClassLoader());
        ProxyFactory customizer = new ProxyFactory(type, (MethodInterceptor)
                call -> call.getArguments().length > 1 && call.getArguments()[0] instanceof HttpRequest.Builder request
                        ? check(request, String.valueOf(call.getArguments()[1]))
                        : toString());
        return customizer.getProxy(type.getClassLoader());
    }

    private Mono<HttpRequest.Builder> check(HttpRequest.Builder request, String method) {
        if (method.equals("DELETE")) {
            return released.asMono().thenReturn(request);
        }
        if (request.build().headers().firstValue(HttpHeaders.MCP_SESSION_ID).isPresent()) {
            hadSession = true;
        } else if (hadSession && method.equals("POST")) {
            // The transport has forgotten the session, and Connection has not heard of it yet.
            return Mono.error(new Connection.NotSentException(null));
        }
        return Mono.just(request);
    }
}
