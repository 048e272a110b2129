package dev.agenttools.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A provider on loopback that gives fixed bodies in turn, and keeps the requests. */
final class ProviderStub implements AutoCloseable {

    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    private final List<JsonNode> requests = new CopyOnWriteArrayList<>();

    ProviderStub(String... bodies) throws IOException {
        server.createContext("/", exchange -> {
            JsonNode request = JsonMapper.shared().readTree(exchange.getRequestBody());
            byte[] body = bodies[requests.size()].getBytes(UTF_8);
            requests.add(request);
            exchange.getResponseHeaders()
                    .add(
                            "Content-Type",
                            request.path("stream").asBoolean(false) ? "text/event-stream" : "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    List<JsonNode> requests() {
        return requests;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
