package dev.agenttools.springai;

import static dev.agenttools.springai.Script.calls;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.metadata.ChatGenerationMetadata;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** What a request and a reply carry besides the calls. */
class RequestTests {

    private final ApplicationContextRunner runner = Clients.runner(new Script(), Desk.class);

    @ParameterizedTest
    @ValueSource(strings = {"LENGTH", "max_tokens"})
    void lastCallOfAReplyThatWasCutOffDoesNotRunWithItsDefaults(String reason) {
        ChatResponse cut = new ChatResponse(List.of(new Generation(
                calls("purge", "{\"scope\":\"a\"}", "purge", "{}"),
                ChatGenerationMetadata.builder().finishReason(reason).build())));
        runner.run(context -> {
            ToolLoop.Result looped =
                    ToolLoop.builder(prompt -> cut).maxTurns(1).build().run("Go", tools(context), NOBODY);
            assertThat(looped.results())
                    .extracting(ToolResult::outcome)
                    .containsExactly("success", "invalid_arguments");
            assertThat(manage(context, tools(context), cut))
                    .satisfiesExactly(
                            first -> assertThat(first).isEqualTo("\"a\""),
                            last -> assertThat(last).contains("cut off"));
        });
    }

    @Test
    void aClientBeanWithSpringAisOwnManagerRefusesACallThatWasCutOff() {
        Script script = new Script(calls("purge", "{\"scope\":\"a\"}", "purge", ""));
        ChatModel model = new ChatModel() {
            @Override
            public ChatResponse call(Prompt prompt) {
                return new ChatResponse(List.of(new Generation(
                        script.call(prompt).getResult().getOutput(),
                        ChatGenerationMetadata.builder().finishReason("length").build())));
            }

            @Override
            public ChatOptions getOptions() {
                return script.getOptions();
            }
        };
        runner.withBean(ChatClient.class, () -> ChatClient.create(model)).run(context -> {
            context.getBean(ChatClient.class)
                    .prompt("Go")
                    .tools(SpringAiTools.callbacks(tools(context)))
                    .call()
                    .content();

            assertThat(script.responses().get(0)).isEqualTo("\"a\"");
            assertThat(script.responses().get(1)).contains("cut off");
        });
    }

    @Test
    void nameIsUnknownToAUserWhoIsOfferedNothing() {
        ChatResponse reply = new ChatResponse(List.of(new Generation(calls("purge", "{}"))));
        runner.run(context -> assertThat(manage(context, tools(context).named(), reply))
                .singleElement()
                .asString()
                .contains("unknown_tool"));
    }

    @Test
    void limitHoldsForTextWithItsEscapes(@TempDir Path directory) {
        runner.withPropertyValues("agent.tools.artifacts.enabled=true", "agent.tools.artifacts.directory=" + directory)
                .run(context -> {
                    tools(context)
                            .register(ToolDefinition.builder("dump")
                                    .description("d")
                                    .handler((arguments, call) -> "\u0001\"".repeat(7000))
                                    .build());
                    ToolCallback[] callbacks = SpringAiTools.callbacks(
                                    tools(context).named("dump"))
                            .getToolCallbacks();
                    String preview = callbacks[0].call("{}");
                    String id = preview.replaceFirst(".*id=(\\w+).*", "$1");
                    ToolCallback read = callbacks[2];
                    assertThat(read.getToolDefinition().name()).isEqualTo("read_artifact");
                    String page = read.call("{\"id\":\"" + id + "\"}");
                    assertThat(preview).hasSizeBetween(12_000, 16_000);
                    assertThat(page).hasSizeBetween(12_000, 16_000).contains("next page");
                });
    }

    @Test
    void cacheTellsToolContextsApart() {
        runner.run(context -> {
            ToolCallback mine = SpringAiTools.callbacks(tools(context).named("mine"), user("clerk"))
                    .getToolCallbacks()[0];
            assertThat(Stream.of("ann", "bob", "ann")
                            .map(name -> mine.call("{}", new ToolContext(Map.of("customer", name)))))
                    .containsExactly("\"ann1\"", "\"bob2\"", "\"ann1\"");
        });
    }

    @Test
    void runResumesFromResponsesThatWereStoredOneByOne() {
        AssistantMessage batch = calls("purge", "{}", "purge", "{\"scope\":\"b\"}");
        List<Message> stored = List.of(batch, response("\"all\""), response("{\"error\":\"confirmation_required\"}"));
        runner.run(context -> assertThat(ToolLoop.create(new Script())
                        .run(stored, tools(context), NOBODY)
                        .results())
                .extracting(ToolResult::content)
                .containsExactly("b"));
    }

    private static Message response(String text) {
        return ToolResponseMessage.builder()
                .responses(List.of(new ToolResponseMessage.ToolResponse("", "purge", text)))
                .build();
    }

    private static List<String> manage(ApplicationContext context, Toolbox toolbox, ChatResponse reply) {
        Prompt prompt = new Prompt(
                "Go",
                ToolCallingChatOptions.builder()
                        .toolCallbacks(SpringAiTools.callbacks(toolbox).getToolCallbacks())
                        .build());
        return Script.responsesIn(context.getBean(ToolCallingManager.class)
                .executeToolCalls(prompt, reply)
                .conversationHistory());
    }

    static class Desk {
        private final AtomicInteger runs = new AtomicInteger();

        @AgentTool(description = "d")
        public String purge(@ToolArg(defaultValue = "all") String scope) {
            return scope;
        }

        @AgentTool(description = "d", readOnly = true, cacheTtl = "1m")
        public String mine(ToolContext context) {
            return context.getContext().get("customer") + "" + runs.incrementAndGet();
        }
    }
}
