package dev.agenttools.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import dev.agenttools.autoconfigure.SpringAiToolsAutoConfiguration;
import dev.agenttools.springai.SpringAiTools;
import dev.agenttools.springai.ToolLoop;
import jakarta.validation.constraints.Max;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.ai.anthropic.AnthropicChatModel;
import org.springframework.ai.anthropic.AnthropicChatOptions;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.model.chat.client.autoconfigure.ChatClientAutoConfiguration;
import org.springframework.ai.model.tool.autoconfigure.ToolCallingAutoConfiguration;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.OpenAiChatOptions;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Spring AI's own model clients, against a stub on loopback. They are tested in this module because they need older
 * provider SDKs than the library's tests of the wire formats do.
 */
class ModelClientTests {

    private static final JsonMapper JSON = JsonMapper.shared();
    private static final ToolExecutionContext CALLER = ToolExecutionContext.builder()
            .userId("user-4711")
            .tenantId("tenant-4711")
            .permissions("permission-4711")
            .build();

    enum Path {
        LOOP,
        BLOCKING,
        STREAMING
    }

    @ParameterizedTest
    @EnumSource
    void openAiGetsTheSchemaAndAResultForEachCall(Path path) throws Exception {
        String calls = """
                "content":null,"tool_calls":[\
                {"index":0,"id":"a","type":"function","function":{"name":"stock","arguments":"{\\"shelf\\": 3}"}},\
                {"index":1,"id":"b","type":"function","function":{"name":"stok","arguments":"{}"}}]""";
        try (ProviderStub stub =
                new ProviderStub(openAi(path, calls, "tool_calls"), openAi(path, "\"content\":\"Done\"", "stop"))) {
            ChatModel model = OpenAiChatModel.builder()
                    .options(OpenAiChatOptions.builder()
                            .baseUrl(stub.url())
                            .apiKey("unused")
                            .maxRetries(0)
                            .model("stub")
                            .build())
                    .build();

            runner(model).run(context -> {
                assertThat(chat(path, model, context)).isEqualTo("Done");

                JsonNode function = stub.requests().get(0).at("/tools/0/function");
                assertThat(function.path("name").asString()).isEqualTo("stock");
                assertThat(function.path("description").asString()).isEqualTo("Counts a shelf");
                assertThat(function.path("parameters")).isEqualTo(schema(context));
                assertThat(function.path("strict").asBoolean(false)).isFalse();
                JsonNode messages = stub.requests().get(1).path("messages");
                assertThat(messages.at("/1/tool_calls/0/function/arguments").asString())
                        .isEqualTo("{\"shelf\": 3}");
                assertThat(messages.findValuesAsString("tool_call_id")).containsExactly("a", "b");
                assertThat(messages.at("/2/content").asString()).isEqualTo("{\"count\":3}");
                assertThat(messages.at("/3/content").asString()).contains("unknown_tool", "stock");
                assertThat(stub.requests().toString()).doesNotContain("4711");
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void anthropicGetsTheSchemaItsThinkingAndAResultForEachCall(Path path) throws Exception {
        String[] blocks = {
            "{\"type\":\"thinking\",\"thinking\":\"Let me look\",\"signature\":\"signed\"}",
            "{\"type\":\"tool_use\",\"id\":\"a\",\"name\":\"stock\",\"input\":{\"shelf\":3}}",
            "{\"type\":\"tool_use\",\"id\":\"b\",\"name\":\"stok\",\"input\":{}}"
        };
        try (ProviderStub stub = new ProviderStub(
                anthropic(path, "tool_use", path == Path.STREAMING ? new String[] {blocks[1], blocks[2]} : blocks),
                path == Path.LOOP
                        ? anthropic(path, "end_turn", blocks[0], "{\"type\":\"text\",\"text\":\"Done\"}")
                        : anthropic(path, "end_turn", "{\"type\":\"text\",\"text\":\"Done\"}"))) {
            ChatModel model = AnthropicChatModel.builder()
                    .options(AnthropicChatOptions.builder()
                            .baseUrl(stub.url())
                            .apiKey("unused")
                            .maxRetries(0)
                            .model("stub")
                            .build())
                    .build();

            runner(model).run(context -> {
                assertThat(chat(path, model, context)).isEqualTo("Done");

                JsonNode tool = stub.requests().get(0).at("/tools/0");
                assertThat(tool.path("name").asString()).isEqualTo("stock");
                assertThat(tool.at("/input_schema/properties"))
                        .isEqualTo(schema(context).path("properties"));
                assertThat(tool.at("/input_schema/required"))
                        .isEqualTo(schema(context).path("required"));
                JsonNode messages = stub.requests().get(1).path("messages");
                assertThat(messages.at("/1/content").findValuesAsString("id")).containsExactly("a", "b");
                if (path != Path.STREAMING) {
                    assertThat(messages.at("/1/content/0")).isEqualTo(JSON.readTree(blocks[0]));
                }
                assertThat(messages.at("/2/content").findValuesAsString("tool_use_id"))
                        .containsExactly("a", "b");
                assertThat(messages.at("/2/content/0/content").asString()).isEqualTo("{\"count\":3}");
                assertThat(messages.at("/2/content/1/content").asString()).contains("unknown_tool");
                assertThat(stub.requests().toString()).doesNotContain("4711");
            });
        }
    }

    private static String chat(Path path, ChatModel model, ApplicationContext context) {
        if (path == Path.LOOP) {
            return ToolLoop.create(model).run("Go", tools(context), CALLER).text();
        }
        ChatClient.ChatClientRequestSpec request = context.getBean(ChatClient.Builder.class)
                .build()
                .prompt("Go")
                .tools(SpringAiTools.callbacks(tools(context)))
                .toolContext(SpringAiTools.toolContext(CALLER));
        return path == Path.STREAMING
                ? request.stream().content().collect(Collectors.joining()).block(Duration.ofSeconds(20))
                : request.call().content();
    }

    private static ApplicationContextRunner runner(ChatModel model) {
        return new ApplicationContextRunner()
                .withBean(Shop.class)
                .withBean(ChatModel.class, () -> model)
                .withConfiguration(AutoConfigurations.of(
                        AgentToolsAutoConfiguration.class,
                        SpringAiToolsAutoConfiguration.class,
                        ToolCallingAutoConfiguration.class,
                        ChatClientAutoConfiguration.class));
    }

    private static ToolRegistry tools(ApplicationContext context) {
        return context.getBean(ToolRegistry.class);
    }

    private static JsonNode schema(ApplicationContext context) {
        return JSON.readTree(tools(context).tools().get(0).inputSchema());
    }

    private static String openAi(Path path, String message, String reason) {
        String body = """
                {"id":"1","object":"chat.completion","created":1,"model":"stub","choices":[\
                {"index":0,"%s":{"role":"assistant",%s},"finish_reason":"%s"}]}""";
        return path == Path.STREAMING
                ? "data: " + body.formatted("delta", message, reason) + "\n\ndata: [DONE]\n\n"
                : body.formatted("message", message, reason);
    }

    private static String anthropic(Path path, String reason, String... blocks) {
        String message = """
                {"id":"1","type":"message","role":"assistant","model":"stub","content":[%s],"stop_reason":%s,\
                "usage":{"input_tokens":1,"output_tokens":1}}""";
        if (path != Path.STREAMING) {
            return message.formatted(String.join(",", blocks), "\"" + reason + "\"");
        }
        return event("message_start", ",\"message\":" + message.formatted("", "null"))
                + Stream.iterate(0, i -> i < blocks.length, i -> i + 1)
                        .map(i -> streamed(",\"index\":" + i, JSON.readTree(blocks[i])))
                        .collect(Collectors.joining())
                + event(
                        "message_delta",
                        ",\"delta\":{\"stop_reason\":\"" + reason + "\"},\"usage\":{\"output_tokens\":1}")
                + event("message_stop", "");
    }

    private static String streamed(String index, JsonNode block) {
        Map<String, String> delta = block.has("text")
                ? Map.of("type", "text_delta", "text", block.path("text").asString())
                : Map.of(
                        "type",
                        "input_json_delta",
                        "partial_json",
                        block.path("input").toString());
        String start = block.has("text") ? "{\"type\":\"text\",\"text\":\"\"}" : block.toString();
        return event("content_block_start", index + ",\"content_block\":" + start)
                + event("content_block_delta", index + ",\"delta\":" + JSON.writeValueAsString(delta))
                + event("content_block_stop", index);
    }

    private static String event(String type, String members) {
        return "event: " + type + "\ndata: {\"type\":\"" + type + "\"" + members + "}\n\n";
    }

    static class Shop {

        @AgentTool(description = "Counts a shelf", readOnly = true, permissions = "permission-4711")
        public Map<String, Integer> stock(@Max(9) int shelf, ToolExecutionContext context) {
            return Map.of("count", shelf);
        }
    }
}
