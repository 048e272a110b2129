package dev.agenttools.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.agenttools.internal.mcp.McpJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import tools.jackson.databind.JsonNode;

/** An MCP server over loopback HTTP that says what a test tells it to, two tools to a page. */
final class StubServer implements AutoCloseable {

    /** The answer of a tool that never answers. */
    static final String HANG = "";

    final List<String> tools = new CopyOnWriteArrayList<>();
    final Map<String, String> answers = new ConcurrentHashMap<>();
    final List<JsonNode> received = new CopyOnWriteArrayList<>();
    final List<String> headers = new CopyOnWriteArrayList<>();
    volatile boolean hung;
    volatile boolean endless;
    volatile boolean repeatsCursor;

    /** The HTTP status with which calls are turned away, or zero. */
    volatile int refusal;

    /** The start of the methods that get the refusal. */
    volatile String refused = "tools/call";

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private HttpServer http;
    private volatile String session;
    private int port;

    StubServer() {
        start();
    }

    static String text(String text) {
        return "\"result\":{\"content\":[{\"type\":\"text\",\"text\":%s}]}"
                .formatted(McpJson.MAPPER.writeValueAsString(text));
    }

    /** Adds a tool. Its answer is the {@code result} or {@code error} member of a response. */
    StubServer tool(String name, String answer) {
        return tool(name, answer, "\"inputSchema\":{\"type\":\"object\"}");
    }

    StubServer tool(String name, String answer, String members) {
        answers.put(name, answer);
        tools.add("{\"name\":\"%s\",\"description\":\"Remote\",%s}".formatted(name, members));
        return this;
    }

    /** An application that has this server as the connection {@code shop}. */
    ApplicationContextRunner client() {
        return McpApps.application(".mcp.client.").withPropertyValues(connection("shop"));
    }

    String connection(String name) {
        return "spring.ai.mcp.client.streamable-http.connections." + name + ".url=http://127.0.0.1:" + port;
    }

    List<JsonNode> received(String method) {
        return received.stream()
                .filter(message -> message.path("method").asString().equals(method))
                .toList();
    }

    /** Starts on the port that it had before, and knows no earlier session. */
    void start() {
        try {
            http = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
        forgetSessions();
        port = http.getAddress().getPort();
        http.setExecutor(threads);
        http.createContext("/mcp", exchange -> {
            try (exchange) {
                serve(exchange);
            } catch (InterruptedException ex) {
                Thread.currentThread().interrupt();
            }
        });
        http.start();
    }

    void forgetSessions() {
        session = UUID.randomUUID().toString();
    }

    void stop() {
        http.stop(0);
    }

    @Override
    public void close() {
        stop();
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException, InterruptedException {
        if (!exchange.getRequestMethod().equals("POST")) {
            exchange.sendResponseHeaders(405, -1);
            return;
        }
        JsonNode message = McpJson.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
        String sent = exchange.getRequestHeaders().getFirst("Mcp-Session-Id");
        if (sent != null && !sent.equals(session)) {
            exchange.sendResponseHeaders(404, -1);
            return;
        }
        if (refusal != 0 && message.path("method").asString().startsWith(refused)) {
            exchange.sendResponseHeaders(refusal, -1);
            return;
        }
        headers.add(exchange.getRequestHeaders().entrySet().toString());
        received.add(message);
        if (!message.has("id")) {
            exchange.sendResponseHeaders(202, -1);
            return;
        }
        String answer = hung ? HANG : answer(message.path("method").asString(), message.path("params"));
        if (answer.equals(HANG)) {
            new CountDownLatch(1).await();
        }
        byte[] body = "{\"jsonrpc\":\"2.0\",\"id\":%s,%s}"
                .formatted(message.get("id"), answer)
                .getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.getResponseHeaders().set("Mcp-Session-Id", session);
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
    }

    private String answer(String method, JsonNode params) {
        return switch (method) {
            case "initialize" -> StubProcess.INITIALIZED;
            case "tools/list" -> page(params.path("cursor").asInt(0));
            default -> answers.get(params.path("name").asString());
        };
    }

    private String page(int from) {
        List<String> all = List.copyOf(tools);
        int to = Math.min(from + 2, all.size());
        return "\"result\":{\"tools\":%s%s}"
                .formatted(
                        all.subList(Math.min(from, to), to),
                        to < all.size() || endless || repeatsCursor
                                ? ",\"nextCursor\":\"" + (endless ? from + 2 : to) + "\""
                                : "");
    }
}
