package example.bank;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.test.ScriptedChatModel;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Import;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.web.client.RestClient;

/** Starts the bank once, beside a stub of its back end, and talks to it over HTTP. */
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
@Import({ScriptedChatModel.class, PoolProbes.class})
abstract class RunningBank {

    static final RatesStub RATES = new RatesStub();

    /** Each test has its own, since a conversation that repeats a call is told so. */
    final String conversation = "talk-" + UUID.randomUUID();

    @LocalServerPort
    int port;

    /** Connections outside the pool, which show what the database sees. */
    DataSource database;

    @Autowired
    private ScriptedChatModel model;

    @DynamicPropertySource
    static void backEnd(DynamicPropertyRegistry properties) {
        properties.add("spring.http.serviceclient.default.base-url", RATES::url);
    }

    @Autowired
    void connect(
            @Value("${spring.datasource.url}") String url, @Value("${spring.datasource.password}") String password) {
        database = new DriverManagerDataSource(url, "tools", password);
    }

    int number(String query) {
        return JdbcClient.create(database).sql(query).query(int.class).single();
    }

    Clerk alice() {
        return clerk("alice", "north");
    }

    Clerk clerk(String user, String branch) {
        HttpHeaders headers = new HttpHeaders();
        headers.setBasicAuth(user, user);
        headers.set("X-Branch", branch);
        headers.set("X-Conversation", conversation);
        return new Clerk("http://127.0.0.1:" + port, headers);
    }

    /** What the model reads when it calls the tool. */
    String chat(Clerk clerk, String mode, String tool) {
        model.reset()
                .thenReply(prompt -> {
                    // A provider answers once the servlet's thread has left a streaming request.
                    CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS))
                            .join();
                    return AssistantMessage.builder()
                            .content("")
                            .toolCalls(List.of(new AssistantMessage.ToolCall("1", "function", tool, "{}")))
                            .build();
                })
                .thenSay("Done.");
        assertThat(clerk.get("/chat/" + mode + "?topic=mortgages")).isEqualTo("Done.");
        return model.toolResponses().get(0);
    }

    /** A signed-in user. An answer with an error status throws. */
    record Clerk(String url, HttpHeaders headers) {

        private static final RestClient HTTP = RestClient.builder()
                .requestFactory(new JdkClientHttpRequestFactory())
                .build();

        String get(String path) {
            return request(HttpMethod.GET, path).retrieve().body(String.class);
        }

        String post(String path, String json) {
            return request(HttpMethod.POST, path)
                    .contentType(MediaType.APPLICATION_JSON)
                    .body(json)
                    .retrieve()
                    .body(String.class);
        }

        /** The arguments are written with single quotes. */
        String call(String tool, String arguments) {
            return post("/tools/" + tool, arguments.replace('\'', '"'));
        }

        String callOverMcp(String tool, Map<String, Object> arguments) {
            HttpRequest.Builder request = HttpRequest.newBuilder();
            headers.toSingleValueMap().forEach(request::header);
            try (McpSyncClient client = McpClient.sync(HttpClientStreamableHttpTransport.builder(url)
                            .requestBuilder(request)
                            .build())
                    .build()) {
                return ((TextContent) client.callTool(new CallToolRequest(tool, arguments))
                                .content()
                                .get(0))
                        .text();
            }
        }

        private RestClient.RequestBodySpec request(HttpMethod method, String path) {
            return HTTP.method(method).uri(url + path).headers(own -> own.addAll(headers));
        }
    }
}
