package dev.agenttools.mcp;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.context.ApplicationContext;

/** Hands each request to the next of some servers. */
final class Proxy implements AutoCloseable {

    /** The headers and body of each request. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    /** Whether to refuse a session, as a server that has only revision 2026-07-28 does. */
    volatile boolean refusesSessions;

    /** The HTTP status with which calls are turned away, or zero. */
    volatile int refusal;

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger turn = new AtomicInteger();
    private final HttpServer http;

    Proxy(ApplicationContext... servers) throws IOException {
        http = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        http.setExecutor(threads);
        http.createContext("/mcp", exchange -> {
            try (exchange) {
                forward(exchange, servers[turn.getAndIncrement() % servers.length]);
            } catch (InterruptedException ex) {
                Thread.currentThread().interrupt();
            }
        });
        http.start();
    }

    String url() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    @Override
    public void close() {
        http.stop(0);
        threads.shutdownNow();
    }

    private void forward(HttpExchange exchange, ApplicationContext server) throws IOException, InterruptedException {
        String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        requests.add(exchange.getRequestHeaders().entrySet() + body);
        int status =
                body.contains("tools/call") ? refusal : refusesSessions && body.contains("\"initialize\"") ? 400 : 0;
        if (status != 0) {
            exchange.sendResponseHeaders(status, -1);
            return;
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(McpApps.url(server) + "/mcp"))
                .method(exchange.getRequestMethod(), BodyPublishers.ofString(body));
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (name.matches("(?i)mcp-.*|accept|content-type|authorization|idempotency-key")) {
                request.header(name, values.get(0));
            }
        });
        HttpResponse<InputStream> response = client.send(request.build(), BodyHandlers.ofInputStream());
        for (String name : List.of("Content-Type", "Mcp-Session-Id")) {
            response.headers()
                    .firstValue(name)
                    .ifPresent(value -> exchange.getResponseHeaders().set(name, value));
        }
        exchange.sendResponseHeaders(response.statusCode(), 0);
        try (InputStream in = response.body()) {
            byte[] buffer = new byte[8192];
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                exchange.getResponseBody().write(buffer, 0, length);
                exchange.getResponseBody().flush();
            }
        }
    }
}
