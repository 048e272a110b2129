package dev.agenttools.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A provider on loopback that gives scripted turns and then says "Done", and keeps the requests. */
final class ProviderStub implements AutoCloseable {

    private final HttpServer server;
    private final List<JsonNode> requests = new CopyOnWriteArrayList<>();
    private volatile Provider provider;
    private volatile List<Turn> turns;

    ProviderStub() {
        try {
            server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
        server.createContext("/", this::serve);
        server.start();
    }

    void script(Provider provider, Turn... turns) {
        this.provider = provider;
        this.turns = List.of(turns);
        requests.clear();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    List<JsonNode> requests() {
        return requests;
    }

    JsonNode lastRequest() {
        return requests.get(requests.size() - 1);
    }

    /** The results in the latest request, each as the JSON that carries it. */
    List<String> results() {
        return provider.results(lastRequest()).map(JsonNode::toString).toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        JsonNode request =
                JsonMapper.shared().readTree(exchange.getRequestBody().readAllBytes());
        boolean stream = request.path("stream").asBoolean(false)
                || exchange.getRequestURI().getPath().contains("stream");
        Turn turn = requests.size() < turns.size() ? turns.get(requests.size()) : Turn.DONE;
        requests.add(request);
        byte[] body = (turn.stop() == Turn.Stop.VERBATIM ? turn.text() : provider.write(turn, stream)).getBytes(UTF_8);
        String streamType = provider == Provider.OLLAMA ? "application/x-ndjson" : "text/event-stream";
        exchange.getResponseHeaders().add("Content-Type", stream ? streamType : "application/json");
        // On a connection that is kept, each small reply would wait for a delayed acknowledgement.
        exchange.getResponseHeaders().add("Connection", "close");
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
