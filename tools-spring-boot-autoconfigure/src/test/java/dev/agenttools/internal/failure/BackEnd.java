package dev.agenttools.internal.failure;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A server on loopback that gives its answers in turn, and then repeats the last. */
final class BackEnd implements AutoCloseable {

    static final String TEXT = "table shop_orders on db7";

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final AtomicInteger requests = new AtomicInteger();
    private volatile List<Answer> answers = List.of();

    BackEnd() throws IOException {
        server.createContext("/", exchange -> {
            try (exchange) {
                answers.get(Math.min(requests.getAndIncrement(), answers.size() - 1))
                        .send(exchange);
            }
        });
        server.start();
    }

    static Answer status(int status, String... retryAfter) {
        return exchange -> {
            List.of(retryAfter).forEach(value -> exchange.getResponseHeaders().add("Retry-After", value));
            send(exchange, status, "{\"text\":\"" + TEXT + "\"}", 0);
        };
    }

    /** A success whose connection closes this many bytes before the end of the body. */
    static Answer body(String json, int missing) {
        return exchange -> send(exchange, 200, json, missing);
    }

    private static void send(HttpExchange exchange, int status, String json, int missing) throws IOException {
        byte[] bytes = json.getBytes(StandardCharsets.UTF_8);
        exchange.getResponseHeaders().add("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, bytes.length + missing);
        exchange.getResponseBody().write(bytes);
        exchange.getResponseBody().flush();
    }

    void answer(Answer... inTurn) {
        answers = List.of(inTurn);
        requests.set(0);
    }

    String url() {
        return "http://localhost:" + server.getAddress().getPort();
    }

    int requests() {
        return requests.get();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    interface Answer {

        void send(HttpExchange exchange) throws IOException;
    }
}
