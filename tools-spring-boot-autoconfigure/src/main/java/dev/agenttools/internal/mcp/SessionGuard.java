package dev.agenttools.internal.mcp;

import io.modelcontextprotocol.client.transport.customizer.McpAsyncHttpClientRequestCustomizer;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.spec.HttpHeaders;
import java.net.URI;
import java.net.http.HttpRequest;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Lets each HTTP request of a lost session learn that it was rejected. At the first 404, the SDK's transport deletes
 * the session and then drops all of its requests, after which nobody could say which of them ran.
 */
final class SessionGuard implements McpAsyncHttpClientRequestCustomizer {

    private final Sinks.Empty<Void> released = Sinks.empty();
    private volatile boolean hadSession;

    /** Lets the transport delete the session. */
    void release() {
        released.tryEmitEmpty();
    }

    @Override
    public Mono<HttpRequest.Builder> customize(
            HttpRequest.Builder request,
            String method,
            URI endpoint,
            @Nullable String body,
            McpTransportContext context) {
        if (method.equals("DELETE")) {
            return released.asMono().thenReturn(request);
        }
        if (request.build().headers().firstValue(HttpHeaders.MCP_SESSION_ID).isPresent()) {
            hadSession = true;
        } else if (hadSession && method.equals("POST")) {
            // The transport has forgotten the session, and SessionConnection has not heard of it yet.
            return Mono.error(new Connection.NotSentException(null));
        }
        return Mono.just(request);
    }
}
