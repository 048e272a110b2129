package example.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Anthropic's streaming API on loopback. It asks for a refund and an e-mail, never answers once, and then answers. */
final class ModelStub implements AutoCloseable {

    private static final String CALLS = """
            content_block_start "index":0,"content_block":{"type":"thinking","thinking":"","signature":""}
            content_block_delta "index":0,"delta":{"type":"thinking_delta","thinking":"A private thought"}
            content_block_delta "index":0,"delta":{"type":"signature_delta","signature":"c2lnbmVk"}
            content_block_stop "index":0
            content_block_start "index":1,"content_block":{"type":"tool_use","id":"c0","name":"refund","input":{}}
            content_block_delta "index":1,"delta":{"type":"input_json_delta","partial_json":"{\\"amount\\":150,\\"pin\\":\\"pin-4711\\"}"}
            content_block_stop "index":1
            content_block_start "index":2,"content_block":{"type":"tool_use","id":"c1","name":"mail","input":{}}
            content_block_stop "index":2
            message_delta "delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":1}
            """;
    private static final String ANSWER = """
            content_block_start "index":0,"content_block":{"type":"text","text":""}
            content_block_delta "index":0,"delta":{"type":"text_delta","text":"You get "}
            content_block_delta "index":0,"delta":{"type":"text_delta","text":"50 back."}
            content_block_stop "index":0
            message_delta "delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":1}
            """;
    private static final String START = """
            message_start "message":{"id":"1","type":"message","role":"assistant","model":"stub","content":[],\
            "stop_reason":null,"usage":{"input_tokens":1,"output_tokens":1}}
            """;

    final List<String> requests = new CopyOnWriteArrayList<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

    ModelStub() throws IOException {
        server.createContext("/", this::serve);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        requests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        if (requests.size() == 2) {
            return;
        }
        byte[] body = (START + (requests.size() == 1 ? CALLS : ANSWER))
                .replaceAll("(?m)^(\\w+) (.*)$", "event: $1\ndata: {\"type\":\"$1\",$2}\n")
                .concat("event: message_stop\ndata: {\"type\":\"message_stop\"}\n\n")
                .getBytes(UTF_8);
        exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
