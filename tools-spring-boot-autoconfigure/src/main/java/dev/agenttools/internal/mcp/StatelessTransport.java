package dev.agenttools.internal.mcp;

import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.customizer.DelegatingMcpAsyncHttpClientRequestCustomizer;
import io.modelcontextprotocol.client.transport.customizer.McpAsyncHttpClientRequestCustomizer;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import io.modelcontextprotocol.modern.client.transport.McpTransportRequest;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The SDK's transport for revision 2026-07-28, set up as the application has set up the one for sessions. */
final class StatelessTransport implements McpClientTransport {

    private static final String TOKEN = StatelessTransport.class.getName() + ".token";

    private final McpClientTransport transport;
    private final @Nullable ServerProcess process;
    private final ReadableResults results = new ReadableResults(McpJson.SDK::convertValue);

    private StatelessTransport(McpClientTransport transport, @Nullable ServerProcess process) {
        this.transport = transport;
        this.process = process;
    }

    /** Takes over the HTTP client's settings, such as TLS and a proxy, and the headers of request customizers. */
    static StatelessTransport overHttp(URI endpoint, HttpClientStreamableHttpTransport.Builder customized) {
        HttpClientMcpTransport.Builder http =
                HttpClientMcpTransport.builder(endpoint).jsonMapper(McpJson.SDK);
        customized.customizeClient(http::clientBuilder);
        customized.asyncHttpRequestCustomizers(all -> http.requestCustomizer(
                headersFrom(new DelegatingMcpAsyncHttpClientRequestCustomizer(List.copyOf(all)))));
        http.requestCustomizer((request, headers, context) -> Mono.fromRunnable(() -> {
            if (context.get(TOKEN) instanceof String token) {
                headers.set("Authorization", "Bearer " + token);
            }
        }));
        return new StatelessTransport(http.build(), null);
    }

    /** Starts the process with the first request. The SDK would start it with the application's whole environment. */
    static StatelessTransport overStdio(ServerProcess process) {
        SingletonSupplier<McpClientTransport> started = SingletonSupplier.of(() -> {
            try {
                Process running = process.start();
                StdioMcpClientTransport stdio = StdioMcpClientTransport.builder(
                                running.getInputStream(), running.getOutputStream())
                        .jsonMapper(McpJson.SDK)
                        .start();
                running.onExit().thenRun(stdio::close);
                return stdio;
            } catch (IOException ex) {
                throw new UncheckedIOException(ex);
            }
        });
        return new StatelessTransport(
                request -> Flux.defer(() -> started.obtain().exchange(request)), process);
    }

    static McpTransportContext contextOf(RemoteCall call) {
        String token = call.token();
        return token == null ? McpTransportContext.EMPTY : McpTransportContext.create(Map.of(TOKEN, token));
    }

    @Override
    public Flux<JSONRPCMessage> exchange(McpTransportRequest request) {
        return transport
                .exchange(request)
                .map(message -> message instanceof JSONRPCResponse response && response.result() != null
                        ? JSONRPCResponse.result(response.id(), results.readable(request.method(), response.result()))
                        : message);
    }

    @Override
    public boolean mirrorsToolParams() {
        return transport.mirrorsToolParams();
    }

    /** Why the server's process is gone, if it is. */
    @Nullable
    Throwable failure() {
        return process != null && process.hasExited() ? process.exit(null) : null;
    }

    /** Called after a lost answer, so that the next call is not sent to a process that is dying. */
    void awaitFailure() {
        if (process != null) {
            process.awaitExitBriefly();
        }
    }

    void close() {
        if (process != null) {
            process.stop();
        }
    }

    private static McpHttpRequestCustomizer headersFrom(McpAsyncHttpClientRequestCustomizer customizer) {
        return (request, headers, context) -> Mono.from(customizer.customize(
                        HttpRequest.newBuilder(request.uri()),
                        request.httpMethod(),
                        request.uri(),
                        request.body(),
                        context))
                .doOnNext(customized -> customized.build().headers().map().forEach((name, values) -> {
                    // The protocol's own headers are set already, and cannot be changed.
                    if (headers.get(name).isEmpty()) {
                        values.forEach(value -> headers.add(name, value));
                    }
                }))
                .then();
    }
}
