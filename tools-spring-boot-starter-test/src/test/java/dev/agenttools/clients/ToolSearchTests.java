package dev.agenttools.clients;

import static dev.agenttools.clients.Turn.calls;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolDefinition;
import dev.agenttools.Toolbox;
import dev.agenttools.langchain4j.LangChain4jTools;
import dev.agenttools.springai.SpringAiTools;
import dev.langchain4j.invocation.InvocationParameters;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.UserMessage;
import dev.langchain4j.service.tool.search.simple.SimpleToolSearchStrategy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.model.tool.ToolCallingManager;
import tools.jackson.databind.JsonNode;

/** Tool search over the tools of GitHub's MCP server, or over three like them where SHARED_DIR is not set. */
@ParameterizedClass
@EnumSource(Provider.class)
@Timeout(60)
class ToolSearchTests {

    @Parameter
    Provider provider;

    @AutoClose
    private Application app;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        app = new Application(provider, directory);
        for (JsonNode tool : gitHubTools()) {
            String name = tool.get("name").asString();
            app.tools()
                    .register(ToolDefinition.builder(name)
                            .description(tool.get("description").asString())
                            .toolset("github")
                            .parameters(tool.get("inputSchema").toString())
                            .permissions(name.equals("create_gist") ? "admin" : "permission-4711")
                            .handler((arguments, context) -> "ran " + name)
                            .build());
        }
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "SHARED_DIR", matches = ".+")
    void everyClientCarriesAllToolsWithoutASearch() throws Exception {
        Toolbox github = app.tools().inToolset("github");
        for (Route route : List.of(Route.CHAT_CLIENT, Route.LANGCHAIN4J)) {
            app.chat(route, github);
            assertThat(github.tools())
                    .hasSizeGreaterThan(117)
                    .allSatisfy(tool -> assertThat(Provider.tool(app.stub.lastRequest(), tool.name()))
                            .isNotEmpty());
        }
    }

    @Test
    void langChain4jFindsOnlyThePermittedAndKeepsTheArtifactTools() {
        app.script(calls("tool_search_tool", "{\"terms\":[\"gist\"]}"), calls("list_gists", "{}"));

        AiServices.builder(Searching.class)
                .chatModel(app.beans.getBean(ChatModel.class))
                .toolProvider(LangChain4jTools.permittedProvider(app.tools()))
                .toolSearchStrategy(SimpleToolSearchStrategy.builder().build())
                .build()
                .chat("Go", LangChain4jTools.parameters(Application.CALLER));

        assertThatOnlyThePermittedWasFound();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void springAiFindsOnlyThePermittedAndKeepsTheArtifactTools(boolean streaming) {
        app.script(calls("toolSearchTool", "{\"query\":\"gist\"}"), calls("list_gists", "{}"));
        ChatClient.ChatClientRequestSpec request = searchWith(app.beans.getBean(ToolCallingManager.class));

        if (streaming) {
            request.stream().content().blockLast();
        } else {
            request.call().content();
        }

        assertThatOnlyThePermittedWasFound();
    }

    @Test
    void anArtifactIsReadAndAnUnknownNameAnsweredBeforeAnythingIsFound() {
        String cut = app.tools().call("log", "{}", Application.CALLER).content();
        String id = cut.replaceFirst("(?s).*\\b([0-9a-f]{32})\\b.*", "$1");
        app.script(calls("read_artifact", "{\"id\":\"" + id + "\"}", "create_gist", "{}"));

        searchWith(app.beans.getBean(ToolCallingManager.class)).call().content();

        assertThat(app.stub.results().get(0)).contains("an ordinary line");
        assertThat(app.stub.results().get(1)).contains("unknown_tool");
    }

    @Test
    void theSearchRunsBehindAWriteThatWaits() {
        app.script(
                calls("toolSearchTool", "{\"query\":\"pay\"}"),
                calls("pay", "{}", "toolSearchTool", "{\"query\":\"gist\"}"));

        searchWith(app.beans.getBean(ToolCallingManager.class)).call().content();

        assertThat(app.stub.results().get(1)).contains("confirmation_required");
        assertThat(app.stub.results().get(2)).contains("list_gists");
    }

    @Test
    void aManagerThatCouldNotRunTheArtifactToolsHasThemFoundLikeAnyOther() {
        app.script(calls("toolSearchTool", "{\"query\":\"artifact\"}"));

        searchWith(ToolCallingManager.builder().build()).call().content();

        assertThat(Provider.tool(app.stub.requests().get(0), "read_artifact")).isEmpty();
        assertThat(Provider.tool(app.stub.lastRequest(), "read_artifact")).isNotEmpty();
    }

    private ChatClient.ChatClientRequestSpec searchWith(ToolCallingManager manager) {
        return app.beans
                .getBean(ChatClient.Builder.class)
                .defaultAdvisors(new NarrowingAdvisor(manager))
                .build()
                .prompt("Go")
                .tools(SpringAiTools.callbacks(app.tools().permittedTo(Application.CALLER), Application.CALLER));
    }

    private void assertThatOnlyThePermittedWasFound() {
        assertThat(app.stub.requests())
                .hasSize(3)
                .allSatisfy(request ->
                        assertThat(Provider.tool(request, "read_artifact")).isNotEmpty());
        assertThat(app.stub.requests().get(0).path("tools").toString()).doesNotContain("_gist");
        assertThat(app.stub.results().get(0))
                .contains("list_gists", "update_gist")
                .doesNotContain("create_gist");
        assertThat(app.stub.results().get(1)).contains("ran list_gists");
    }

    private static List<JsonNode> gitHubTools() throws IOException {
        String shared = System.getenv().getOrDefault("SHARED_DIR", "");
        Stream<String> lines = shared.isEmpty()
                ? Stream.of("list_gists", "update_gist", "create_gist")
                        .map(
                                "{\"name\":\"%s\",\"description\":\"Gists\",\"inputSchema\":{\"type\":\"object\"}}"
                                        ::formatted)
                : Files.readAllLines(Path.of(shared, "data/mcp-github-tools.jsonl")).stream();
        return lines.map(Provider::read).toList();
    }

    interface Searching {

        String chat(@UserMessage String message, InvocationParameters parameters);
    }
}
