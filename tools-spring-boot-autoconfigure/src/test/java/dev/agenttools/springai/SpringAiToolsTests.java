package dev.agenttools.springai;

import static dev.agenttools.springai.Clients.answer;
import static dev.agenttools.springai.Script.calls;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.Toolbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.json.JsonMapper;

class SpringAiToolsTests {

    private static final JsonMapper JSON = JsonMapper.shared();

    private final ApplicationContextRunner runner = runner(Desk.class);
    private final Script model = new Script(calls("who", "{}"));

    @AfterEach
    void signOut() {
        SecurityContextHolder.clearContext();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRequestsContextReplacesTheProviders(boolean streaming) {
        runner.run(context -> {
            answer(
                    ChatClient.create(model)
                            .prompt("Go")
                            .tools(SpringAiTools.callbacks(tools(context), user("alice")))
                            .toolContext(SpringAiTools.toolContext(user("bob"))),
                    streaming);

            assertThat(model.responses()).containsExactly("\"bob as nobody\"");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSharedClientRunsToolsAsEachRequestsUser(boolean streaming) {
        runner.run(context -> {
            signIn("alice");
            ChatClient client = ChatClient.builder(model)
                    .defaultAdvisors(SpringAiTools.advisors())
                    .defaultTools(SpringAiTools.callbacks(tools(context)))
                    .build();
            signIn("bob");

            answer(client.prompt("Go"), streaming);

            assertThat(model.responses()).containsExactly("\"bob as bob\"");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void callbacksThatAreKeptNeverRunAsTheUserWhoListedThem(boolean streaming) {
        runner.run(context -> {
            signIn("alice");
            Object[] kept = SpringAiTools.callbacks(tools(context)).getToolCallbacks();
            signIn("bob");

            answer(
                    ChatClient.create(model)
                            .prompt("Go")
                            .advisors(SpringAiTools.advisors())
                            .tools(kept),
                    streaming);

            assertThat(model.responses()).containsExactly("\"bob as bob\"");
        });
    }

    @Test
    void aStreamThatLosesItsUserFailsInsteadOfRunningAsNobody() {
        runner.run(context -> {
            signIn("alice");
            Object callbacks = SpringAiTools.callbacks(tools(context));
            Flux<String> withoutAdvisors = ChatClient.create(model).prompt("Go").tools(callbacks).stream()
                    .content();
            Flux<String> subscribedElsewhere = ChatClient.create(new Script(calls("who", "{}")))
                    .prompt("Go")
                    .advisors(SpringAiTools.advisors())
                    .tools(callbacks)
                    .stream()
                    .content()
                    .subscribeOn(Schedulers.boundedElastic());

            for (Flux<String> stream : List.of(withoutAdvisors, subscribedElsewhere)) {
                assertThatIllegalStateException()
                        .isThrownBy(stream::blockLast)
                        .withMessageContaining("SpringAiTools.advisors()");
            }
        });
    }

    @Test
    void aClientThatIsABeanStreamsAsTheRequestsUser() {
        Clients.runner(model, Desk.class)
                .withBean(ChatClient.class, () -> ChatClient.create(model))
                .run(context -> {
                    signIn("bob");
                    answer(
                            context.getBean(ChatClient.class)
                                    .prompt("Go")
                                    .tools(SpringAiTools.callbacks(tools(context))),
                            true);

                    assertThat(model.responses()).containsExactly("\"bob as bob\"");
                });
    }

    @Test
    void aStreamingChatInsideAToolKeepsThatCallsContext() {
        runner.run(context -> {
            Object inner = SpringAiTools.callbacks(tools(context).named("who"));
            tools(context)
                    .register(ToolDefinition.builder("delegate")
                            .description("Asks another model")
                            .handler((arguments, caller) -> answer(
                                    ChatClient.create(model)
                                            .prompt("Go")
                                            .advisors(SpringAiTools.advisors())
                                            .tools(inner),
                                    true))
                            .build());

            tools(context).call("delegate", "{}", user("alice"));

            assertThat(model.responses()).containsExactly("\"alice as nobody\"");
        });
    }

    @Test
    void definitionsThatReferToEachOtherAreInlinedWithinABound() {
        String properties = IntStream.range(0, 20)
                .mapToObj(i -> "\"p%d\":{\"$ref\":\"#/$defs/d%d\"}".formatted(i, i))
                .collect(Collectors.joining(",", "\"type\":\"object\",\"properties\":{", "}"));
        String schema = IntStream.range(0, 20)
                .mapToObj(i -> "\"d%d\":{%s}".formatted(i, properties))
                .collect(Collectors.joining(",", "{" + properties + ",\"$defs\":{", "}}"));
        runner.run(context -> {
            tools(context)
                    .register(ToolDefinition.builder("graph")
                            .description("d")
                            .parameters(schema)
                            .handler((arguments, caller) -> "")
                            .build());

            String sent = SpringAiTools.callbacks(tools(context).named("graph"))
                    .getToolCallbacks()[0]
                    .getToolDefinition()
                    .inputSchema();

            assertThat(sent).doesNotContain("$ref").hasSizeLessThan(200_000);
            assertThat(JSON.readTree(sent)
                            .at("/properties/p19/properties/p19/type")
                            .asString())
                    .isEqualTo("object");
        });
    }

    @Test
    void twoContextsInOneRequestAreRefused() {
        runner.run(context -> assertThatIllegalStateException()
                .isThrownBy(() -> ChatClient.create(model)
                        .prompt("Go")
                        .tools(SpringAiTools.callbacks(tools(context)))
                        .toolContext(Map.of("a", user("alice"), "b", user("bob")))
                        .call()
                        .content())
                .withMessageContaining("several ToolExecutionContexts"));
    }

    @Test
    void aToolContextThatIsSentOnAsJsonTellsNothing() {
        ToolExecutionContext context =
                user("alice", "refunds").toBuilder().tenantId("acme").build();

        assertThat(JSON.writeValueAsString(SpringAiTools.toolContext(context)))
                .doesNotContain("alice", "refunds", "acme");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "1 2", "{\"a\":1} and more", "{\"cut\":", "\"open", "007", "null!", "[1,]"})
    void textThatIsNotJsonIsSentAsAString(String text) {
        runner.run(context -> assertThat(echo(tools(context), text)).isEqualTo(JSON.writeValueAsString(text)));
    }

    @Test
    void textThatQuotesAMarkerIsNotCut() {
        String text = "\"log\"\n".repeat(50) + "[Output truncated: 10 of 90 bytes omitted, 3 lines in all.]\nend";

        runner.run(context -> assertThat(echo(tools(context), text)).isEqualTo(JSON.writeValueAsString(text)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"both", "head", "tail"})
    void cutOutputFitsTheLimitWithItsEscapesAndSaysWhatIsMissing(String direction, @TempDir Path directory) {
        Pattern cut = Pattern.compile("(?s)(?:(.*)\n)?\\[Output truncated: (\\d+) of .*offset=(\\d+)[^]]*](?:\n(.*))?");
        String[] parts = {"a", "\"", "\\", "\n", "\u0001", "é", "😀", "word "};
        Random random = new Random(6);
        runner.withPropertyValues(
                        "agent.tools.output.limit=1000B",
                        "agent.tools.output.direction=" + direction,
                        "agent.tools.artifacts.enabled=true",
                        "agent.tools.artifacts.directory=" + directory.resolve("artifacts"))
                .run(context -> {
                    for (int round = 0; round < 25; round++) {
                        StringBuilder built = new StringBuilder();
                        random.ints(1000 + random.nextInt(500), 0, parts.length).forEach(i -> built.append(parts[i]));
                        String text = built.toString();

                        String sent = echo(tools(context), text);

                        assertThat(size(sent)).isBetween(800, 1000);
                        Matcher seen = cut.matcher(JSON.readValue(sent, String.class));
                        assertThat(seen.matches()).as(sent).isTrue();
                        String head = seen.group(1) == null ? "" : seen.group(1);
                        // A line feed that ends the head also serves as the one before the marker.
                        head += Integer.parseInt(seen.group(3)) > size(head) ? "\n" : "";
                        String tail = seen.group(4) == null ? "" : seen.group(4);
                        assertThat(text).startsWith(head).endsWith(tail);
                        assertThat(Integer.parseInt(seen.group(3))).isEqualTo(size(head));
                        assertThat(Integer.parseInt(seen.group(2))).isEqualTo(size(text) - size(head) - size(tail));
                    }
                });
    }

    private static String echo(Toolbox tools, String text) {
        for (ToolCallback callback : SpringAiTools.callbacks(tools).getToolCallbacks()) {
            if (callback.getToolDefinition().name().equals("echo")) {
                return callback.call(JSON.writeValueAsString(Map.of("text", text)));
            }
        }
        throw new AssertionError("echo is not offered");
    }

    private static int size(String text) {
        return text.getBytes(UTF_8).length;
    }

    private static void signIn(String name) {
        SecurityContextHolder.setContext(new SecurityContextImpl(new TestingAuthenticationToken(name, "", "user")));
    }

    static class Desk {

        @AgentTool(description = "Names the context's user and the thread's")
        public String who(ToolExecutionContext context) {
            Authentication user = SecurityContextHolder.getContext().getAuthentication();
            return context.userId() + " as " + (user == null ? "nobody" : user.getName());
        }

        @AgentTool(readOnly = true)
        public String echo(String text) {
            return text;
        }
    }
}
