package dev.agenttools.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.internal.mcp.McpJson;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.http.HttpHeaders;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An MCP client that sends exactly the text and headers that a test gives it. */
public record Wire(String url, Map<String, String> headers) {

    static final String SESSIONS = "2025-11-25";
    static final String STATELESS = "2026-07-28";

    private static final String VERSION = "MCP-Protocol-Version";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static Wire to(ApplicationContext server) {
        return new Wire(McpApps.url(server) + "/mcp", Map.of());
    }

    public Wire with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Wire(url, more);
    }

    Wire as(String user) {
        return with("Authorization", "Basic " + HttpHeaders.encodeBasicAuth(user, "pw", StandardCharsets.UTF_8));
    }

    HttpResponse<String> initialize() throws Exception {
        return post("initialize", """
                {"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}""");
    }

    public Wire open() throws Exception {
        return with(
                "Mcp-Session-Id",
                initialize().headers().firstValue("Mcp-Session-Id").orElseThrow());
    }

    /** Speaks a revision, and opens a session if that has them. */
    Wire speaking(String revision) throws Exception {
        return (revision.equals(STATELESS) ? this : open()).with(VERSION, revision);
    }

    List<String> names() throws Exception {
        return tools().valueStream().map(tool -> tool.get("name").asString()).toList();
    }

    JsonNode tools() throws Exception {
        return answer(post("tools/list", "{}")).at("/result/tools");
    }

    /** The whole JSON-RPC answer to a call. */
    JsonNode call(String tool, String arguments) throws Exception {
        return answer(post("tools/call", "{\"name\":\"%s\",\"arguments\":%s}".formatted(tool, arguments)));
    }

    public String text(String tool, String arguments) throws Exception {
        return call(tool, arguments).at("/result/content/0/text").asString();
    }

    HttpResponse<String> post(String method, String params) throws Exception {
        return HTTP.send(request(method, params), BodyHandlers.ofString());
    }

    /** Returns as soon as the answer starts. Closing its lines ends the connection. */
    HttpResponse<Stream<String>> stream(String method, String params) throws Exception {
        return HTTP.send(request(method, params), BodyHandlers.ofLines());
    }

    HttpResponse<Stream<String>> send(String method) throws Exception {
        return HTTP.send(request().method(method, BodyPublishers.noBody()).build(), BodyHandlers.ofLines());
    }

    private HttpRequest request(String method, String params) {
        HttpRequest.Builder request = request();
        if (STATELESS.equals(headers.get(VERSION)) && !headers.containsKey("Mcp-Session-Id")) {
            ObjectNode named = (ObjectNode) McpJson.MAPPER.readTree(params);
            named.withObjectProperty("_meta")
                    .put("io.modelcontextprotocol/protocolVersion", STATELESS)
                    .withObjectProperty("io.modelcontextprotocol/clientCapabilities");
            params = named.toString();
            request.header("Mcp-Method", method)
                    .header("Mcp-Name", named.path("name").asString(""));
        }
        String id = method.startsWith("notifications/") ? "" : "\"id\":1,";
        return request.POST(BodyPublishers.ofString(
                        "{\"jsonrpc\":\"2.0\",%s\"method\":\"%s\",\"params\":%s}".formatted(id, method, params)))
                .build();
    }

    private HttpRequest.Builder request() {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url))
                .header("Content-Type", "application/json")
                .header("Accept", "application/json, text/event-stream");
        headers.forEach(request::header);
        return request;
    }

    static JsonNode answer(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        List<JsonNode> messages = messages(response.body().lines()).toList();
        return messages.get(messages.size() - 1);
    }

    /** The messages of an answer, whether it is JSON or a stream of events. */
    static Stream<JsonNode> messages(Stream<String> lines) {
        return lines.filter(line -> line.startsWith("data:") || line.startsWith("{"))
                .map(line -> McpJson.MAPPER.readTree(line.substring(line.indexOf('{'))));
    }
}
