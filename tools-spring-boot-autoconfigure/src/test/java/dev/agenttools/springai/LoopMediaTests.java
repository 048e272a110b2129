package dev.agenttools.springai;

import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolMedia;
import dev.agenttools.ToolProgressEvent;
import dev.agenttools.ToolResult;
import dev.agenttools.springai.ToolLoopEvent.CallProgress;
import dev.agenttools.support.Fixtures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.MessageType;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Media and progress in the tool loop. */
class LoopMediaTests {

    private static final Duration LIMIT = Duration.ofSeconds(20);

    private final Reports reports = new Reports();
    private final ApplicationContextRunner runner = Fixtures.runner().withBean(Reports.class, () -> reports);

    @ParameterizedTest
    @ValueSource(strings = {"run", "stream", "client", "client stream"})
    void mediaFollowsTheResponsesInTheRequest(String way) {
        runner.run(context -> {
            Script model = new Script(Script.calls("chart", "{}"));
            ToolLoop loop = ToolLoop.create(model);
            ChatClient.ChatClientRequestSpec request = ChatClient.create(model)
                    .prompt("Go")
                    .advisors(SpringAiTools.advisor(loop))
                    .tools(SpringAiTools.callbacks(tools(context)));
            switch (way) {
                case "run" ->
                    assertThat(loop.run("Go", tools(context), NOBODY).messages())
                            .map(Message::getMessageType)
                            .containsOnlyOnce(MessageType.USER);
                case "stream" -> loop.stream("Go", tools(context), NOBODY).blockLast(LIMIT);
                case "client" -> request.call().content();
                default -> request.stream().content().blockLast(LIMIT);
            }

            assertThat(model.responses()).containsExactly("\"[Media 1: image/png, 2 bytes]\"");
            assertThat(model.prompts().get(1).getInstructions())
                    .hasSize(4)
                    .last()
                    .isInstanceOfSatisfying(
                            UserMessage.class,
                            message -> assertThat(message.getMedia().get(0).getDataAsByteArray())
                                    .containsExactly(1, 2));
        });
    }

    @Test
    void aListenerGetsProgressBetweenTheCallAndItsResult() {
        List<String> steps = new ArrayList<>();
        ToolLoop.Listener listener = new ToolLoop.Listener() {
            @Override
            public void onToolProgress(ToolCall call, ToolProgressEvent progress) {
                steps.add(call.id() + " " + progress.done() + " " + progress.message());
                reports.heard.countDown();
            }

            @Override
            public void onToolResult(ToolCall call, ToolResult result) {
                steps.add(result.outcome());
            }
        };
        ToolLoop loop = ToolLoop.builder(new Script(Script.calls("count", "{\"shelf\":\"a\"}")))
                .listener(listener)
                .build();
        runner.run(context -> {
            // A loop inside a tool still runs for that tool's caller.
            tools(context)
                    .register(ToolDefinition.builder("delegate")
                            .handler((arguments, caller) ->
                                    loop.run("Go", tools(context), NOBODY).text())
                            .build());
            tools(context).call("delegate", "{}", user("ann"));
        });

        assertThat(steps).containsExactly("c0 0.0 a", "c0 2.0 a for ann", "success");
    }

    @Test
    void aStreamTellsOverlappingCallsApartWithoutIds() {
        AssistantMessage reply = AssistantMessage.builder()
                .toolCalls(List.of(
                        new AssistantMessage.ToolCall("", "function", "count", "{\"shelf\":\"a\"}"),
                        new AssistantMessage.ToolCall("", "function", "count", "{\"shelf\":\"b\"}")))
                .build();
        runner.run(context -> assertThat(ToolLoop.create(new Script(reply)).stream("Go", tools(context), user("ann"))
                        .ofType(CallProgress.class)
                        .doOnNext(event -> reports.heard.countDown())
                        .collectList()
                        .block(LIMIT))
                .containsExactlyInAnyOrder(
                        new CallProgress(1, "count", 0, 2, "a"),
                        new CallProgress(1, "count", 2, 2, "a for ann"),
                        new CallProgress(2, "count", 0, 2, "b"),
                        new CallProgress(2, "count", 2, 2, "b for ann")));
    }

    static class Reports {

        final CountDownLatch heard = new CountDownLatch(1);

        @AgentTool(description = "Draws a chart", readOnly = true)
        public ToolMedia chart() {
            return ToolMedia.of("image/png", new byte[] {1, 2});
        }

        @AgentTool(description = "Counts a shelf", readOnly = true)
        public void count(String shelf, ToolExecutionContext context) throws InterruptedException {
            context.progress(0, 2, shelf);
            await(heard);
            context.progress(2, 2, shelf + " for " + context.userId());
        }
    }
}
