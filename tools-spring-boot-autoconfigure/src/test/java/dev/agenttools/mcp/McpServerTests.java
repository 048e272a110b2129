package dev.agenttools.mcp;

import static dev.agenttools.mcp.McpApps.server;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolDefinition;
import dev.agenttools.Toolset;
import dev.agenttools.internal.mcp.McpJson;
import dev.agenttools.support.Fixtures;
import io.modelcontextprotocol.server.McpServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.mcp.customizer.McpSyncServerCustomizer;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.function.FunctionToolCallback;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import tools.jackson.databind.JsonNode;

class McpServerTests {

    @Test
    void nothingIsPublishedByDefault() {
        server(Shop.class, Admin.class)
                .withPropertyValues("spring.ai.mcp.server.protocol=streamable")
                .run(context -> assertThat(Wire.to(context).open().names()).isEmpty());
    }

    @Test
    void onlyTheListedToolsAndToolsetsArePublishedWithTheirHints() {
        server(Shop.class, Admin.class, Callbacks.class)
                .withPropertyValues("agent.tools.mcp.expose[0]= SHOP ", "agent.tools.mcp.expose[1]=re-index")
                .run(context -> {
                    Wire client = Wire.to(context).open();
                    assertThat(client.tools()
                                    .valueStream()
                                    .map(tool -> "%s %s %s"
                                            .formatted(
                                                    tool.get("name").asString(),
                                                    tool.at("/annotations/readOnlyHint"),
                                                    tool.at("/annotations/idempotentHint"))))
                            .containsExactly("pay false false", "reindex false true", "repeat true true");
                    assertThat(client.tools().at("/2/inputSchema"))
                            .isEqualTo(McpJson.MAPPER.readTree(
                                    tools(context).find("repeat").orElseThrow().inputSchema()));
                    assertThat(client.call("wipe", "{}").at("/error/code").asInt())
                            .isEqualTo(-32602);
                });
    }

    @Test
    void argumentsReachOurBindingAsTheyWereSent() {
        ToolDefinition raw = ToolDefinition.builder("raw")
                .description("Echoes")
                .parameters("{\"properties\":{\"note\":{\"type\":[\"string\",\"null\"]}},\"required\":[\"note\"]}")
                .handler((arguments, context) -> arguments.toString())
                .build();
        server(Shop.class)
                .withBean(ToolDefinition.class, () -> raw)
                .withPropertyValues("agent.tools.mcp.expose=shop,raw")
                .run(context -> {
                    Wire client = Wire.to(context).open();
                    assertThat(client.text("pay", "{\"amount\":12345678901234567890.10,\"id\":9007199254740993}"))
                            .isEqualTo("12345678901234567890.10 for 9007199254740993");
                    assertThat(client.text("repeat", "{\"text\":\"é😀\",\"times\":\"2\"}"))
                            .isEqualTo("é😀é😀");
                    assertThat(client.text("raw", "{\"note\":null}")).isEqualTo("{\"note\":null}");
                    assertThat(client.tools().findValues("inputSchema"))
                            .allMatch(schema -> schema.get("type").asString().equals("object"));

                    JsonNode refused = client.call("repeat", "{\"times\":\"many\"}");
                    assertThat(refused.at("/result/isError").asBoolean()).isTrue();
                    assertThat(refused.at("/result/content/0/text").asString())
                            .startsWith("{\"error\":\"invalid_arguments\"")
                            .isEqualTo(tools(context)
                                    .call("repeat", "{\"times\":\"many\"}")
                                    .content());
                    assertThat(client.post("tools/call", """
                                    {"name":"pay","arguments":{"amount":1,"amount":900,"id":1}}""").statusCode()).isEqualTo(400);
                });
    }

    @Test
    void applicationsOwnMcpToolsAndCustomizerKeepWorking() {
        server(Shop.class, OwnMcp.class)
                .withPropertyValues("agent.tools.mcp.expose=repeat")
                .run(context -> {
                    assertThat(Wire.to(context).initialize().body()).contains("Be brief");
                    Wire client = Wire.to(context).open();
                    assertThat(client.names()).containsExactlyInAnyOrder("own", "repeat");
                    // A client that knows both revisions must fall back to the one that has all tools.
                    assertThat(Wire.to(context)
                                    .speaking(Wire.STATELESS)
                                    .post("server/discover", "{}")
                                    .statusCode())
                            .isEqualTo(400);
                    assertThat(client.text("own", "{\"a\":1}")).isEqualTo("ran");
                    assertThat(client.text("own", "{}")).contains("validation failed");
                    assertThat(client.text("repeat", "{\"text\":\"a\",\"times\":\"2\"}"))
                            .isEqualTo("aa");
                });
    }

    @Test
    void clientsAreToldWhenTheListChanges() {
        server(Shop.class)
                .withPropertyValues("agent.tools.mcp.expose=late", "agent.tools.toolsets.late.optional=true")
                .run(context -> {
                    BlockingQueue<List<Tool>> lists = new LinkedBlockingQueue<>();
                    try (var client = McpApps.sdkClient(context)
                            .toolsChangeConsumer(lists::add)
                            .build()) {
                        client.initialize();
                        // The client opens its stream for notifications in the background, at some point.
                        Awaitility.await().until(() -> {
                            tools(context).unregister("news");
                            tools(context).register(tool("news", "late"));
                            return !lists.isEmpty();
                        });
                        tools(context).register(tool("hidden", "other"));
                        assertThat(client.listTools().tools())
                                .extracting(Tool::name)
                                .containsExactly("news");

                        lists.clear();
                        tools(context).unregister("news");
                        tools(context).register(tool("news", "other"));
                        Awaitility.await().until(() -> lists.contains(List.<Tool>of()));
                    }
                });
    }

    @Test
    void nameThatMatchesNothingStopsStartUp() {
        server(Shop.class)
                .withPropertyValues("agent.tools.mcp.expose=shop,repaet")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .isInstanceOf(InvalidToolException.class)
                        .hasMessageContainingAll("agent.tools.mcp.expose", "'repaet'", "nearest: repeat"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"protocol=SSE", "protocol=stateless", "type=async", "stdio=true"})
    void anotherKindOfServerStopsStartUp(String setting) {
        server(Shop.class)
                .withPropertyValues("agent.tools.mcp.expose=shop", "spring.ai.mcp.server." + setting)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll(setting.substring(0, setting.indexOf('=')), "Streamable HTTP"));
    }

    @Test
    void starterIsNeededOnlyToExposeSomething() {
        var runner = McpApps.application()
                .withClassLoader(new FilteredClassLoader("org.springframework.ai", "io.modelcontextprotocol"));
        runner.run(context -> assertThat(context).hasNotFailed());
        runner.withPropertyValues("agent.tools.mcp.expose=shop")
                .run(context -> assertThat(Fixtures.mistake(context)).contains("spring-ai-starter-mcp-server-webmvc"));
    }

    @Test
    void applicationWithoutAWebServerStarts() {
        McpApps.application(".mcp.server.")
                .withBean(Shop.class)
                .withPropertyValues("agent.tools.mcp.expose=shop")
                .run(context -> assertThat(context).hasNotFailed());
    }

    private static ToolDefinition tool(String name, String toolset) {
        return ToolDefinition.builder(name)
                .description("Comes late")
                .toolset(toolset)
                .handler((arguments, context) -> "ok")
                .build();
    }

    @Toolset(name = "shop")
    static class Shop {

        @AgentTool(description = "Repeats", readOnly = true)
        public String repeat(String text, int times) {
            return text.repeat(times);
        }

        @AgentTool(description = "Pays")
        public String pay(BigDecimal amount, long id) {
            return amount + " for " + id;
        }
    }

    static class Admin {

        @AgentTool(description = "Reindexes", idempotent = true)
        public void reindex() {}

        @AgentTool(description = "Wipes")
        public void wipe() {}
    }

    static class Callbacks {

        @Bean
        ToolCallback unlisted() {
            return FunctionToolCallback.builder("unlisted", () -> "ran")
                    .description("Not in the list")
                    .build();
        }
    }

    static class OwnMcp {

        @Bean
        List<SyncToolSpecification> own() {
            return List.of(new SyncToolSpecification(
                    Tool.builder("own", Map.of("type", "object", "required", List.of("a")))
                            .build(),
                    (exchange, request) ->
                            CallToolResult.builder().addTextContent("ran").build()));
        }

        @Bean
        @Primary
        McpSyncServerCustomizer instructions() {
            return server -> server.instructions("Be brief");
        }
    }
}
