package example.bank;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A back end on loopback. It gives its answers in turn, such as "429 after 20", and then repeats the last. */
final class RatesStub {

    static final String INTERNALS = "table fx_rates on db7";

    private final HttpServer server;
    private final AtomicInteger requests = new AtomicInteger();
    private volatile List<String> answers = List.of();

    RatesStub() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException ex) {
            throw new IllegalStateException(ex);
        }
        server.createContext("/rates", this::answer);
        server.start();
    }

    String url() {
        return "http://localhost:" + server.getAddress().getPort();
    }

    void willAnswer(String... inTurn) {
        answers = List.of(inTurn);
        requests.set(0);
    }

    int requests() {
        return requests.get();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String[] answer = answers.get(Math.min(requests.getAndIncrement(), answers.size() - 1))
                .split(" after ");
        String currency = exchange.getRequestURI().getQuery().replace("code=", "");
        String body = answer[0].equals("200") ? "{\"currency\":\"" + currency + "\",\"value\":1.5}" : INTERNALS;
        try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            if (answer.length > 1) {
                exchange.getResponseHeaders().add("Retry-After", answer[1]);
            }
            exchange.sendResponseHeaders(Integer.parseInt(answer[0]), body.length());
            exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
        }
    }
}
