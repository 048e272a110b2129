package dev.agenttools.springai;

import static dev.agenttools.springai.Script.calls;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.springai.ToolLoop.AbortedException;
import dev.agenttools.springai.ToolLoop.Result;
import dev.agenttools.springai.ToolLoop.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ToolLoopTests {

    private static final ToolExecutionContext ALICE = user("alice");

    private final ApplicationContextRunner runner = runner(Desk.class);

    @Test
    void runsEachBatchUntilTheModelAnswers() {
        runner.run(context -> {
            AssistantMessage batch = calls("meet", "{}", "meet", "{}", "nope", "{}");
            Script model = new Script(batch, calls("count", ""));

            Result result = ToolLoop.create(model).run("Go", tools(context), ALICE);

            assertThat(result.status()).isEqualTo(Status.COMPLETED);
            assertThat(result.text()).isEqualTo("Done");
            assertThat(result.turns()).isEqualTo(3);
            assertThat(result.results()).extracting(ToolResult::callId).containsExactly("c0", "c1", "c2", "c0");
            assertThat(model.responses()).startsWith("\"met\"", "\"met\"").endsWith("1");
            assertThat(model.responses().get(2)).contains("unknown_tool");
            assertThat(result.messages()).hasSize(6);
            assertThat(model.prompts().get(2).getInstructions().get(1)).isSameAs(batch);
        });
    }

    @Test
    void stopsAfterTenTurnsAndResumesWithoutRepeatingACall() {
        runner.run(context -> {
            ToolLoop loop = ToolLoop.create(new Script(
                    Stream.generate(() -> calls("count", "{}")).limit(11).toArray(AssistantMessage[]::new)));

            Result stopped = loop.run("Go", tools(context), ALICE);
            Result resumed = loop.run(stopped.messages(), tools(context), ALICE);

            assertThat(stopped.status()).isEqualTo(Status.TURN_LIMIT_REACHED);
            assertThat(stopped.results()).hasSize(10);
            assertThat(resumed.status()).isEqualTo(Status.COMPLETED);
            assertThat(resumed.results()).extracting(ToolResult::content).containsExactly("11");
        });
    }

    @Test
    void stopsWhenTheSameCallKeepsFailingHoweverItIsSpaced() {
        runner.run(context -> {
            Script model = new Script(
                    calls("fail", "{\"a\":1,\"b\":2}", "fail", "{\"a\":1,\"b\":2}", "fail", "{\"a\":1,\"b\":2}"),
                    calls("fail", "{\"a\":9,\"b\":2}"),
                    calls("fail", "{ \"b\": 2, \"a\": 1 }"),
                    calls("count", "{}", "fail", "{\"a\":1, \"b\":2}"));

            Result result = ToolLoop.create(model).run("Go", tools(context), ALICE);

            assertThat(result.status()).isEqualTo(Status.REPEATED_FAILURE);
            assertThat(result.turns()).isEqualTo(4);
        });
    }

    @Test
    void aFailingModelLeavesTheMessagesToResumeFrom() {
        runner.run(context -> {
            Script first = new Script(calls("count", "{}"));
            ChatModel failing = prompt -> {
                if (first.prompts().isEmpty()) {
                    return first.call(prompt);
                }
                throw new IllegalStateException("Overloaded");
            };

            AbortedException aborted = catchThrowableOfType(
                    AbortedException.class, () -> ToolLoop.create(failing).run("Go", tools(context), ALICE));
            Script second = new Script();
            Result resumed = ToolLoop.create(second).run(aborted.messages(), tools(context), ALICE);

            assertThat(aborted).hasRootCauseMessage("Overloaded");
            assertThat(resumed.results()).isEmpty();
            assertThat(second.responses()).containsExactly("1");
        });
    }

    @Test
    void anInterruptEndsTheRunBeforeTheModelIsAskedAgain() {
        runner.run(context -> {
            Script model = new Script(calls("count", "{}"));
            ToolLoop loop = ToolLoop.builder(model)
                    .listener(new ToolLoop.Listener() {
                        @Override
                        public void onToolResult(ToolCall call, ToolResult result) {
                            Thread.currentThread().interrupt();
                        }
                    })
                    .build();

            AbortedException aborted =
                    catchThrowableOfType(AbortedException.class, () -> loop.run("Go", tools(context), ALICE));

            assertThat(Thread.interrupted()).isTrue();
            assertThat(aborted.messages()).hasSize(3);
            assertThat(model.prompts()).hasSize(1);
        });
    }

    @Test
    void aListenerSeesEachStepAndCannotBreakTheRun() {
        runner.run(context -> {
            List<String> steps = new ArrayList<>();
            ToolLoop.Listener listener = new ToolLoop.Listener() {
                @Override
                public void onModelResponse(int turn, ChatResponse response) {
                    steps.add("turn " + turn);
                }

                @Override
                public void onToolCall(ToolCall call) {
                    steps.add("call " + call.name());
                    throw new IllegalStateException("Broken");
                }

                @Override
                public void onToolResult(ToolCall call, ToolResult result) {
                    steps.add("result " + result.content());
                }

                @Override
                public void onFinish(Result result) {
                    steps.add(result.status().name());
                }
            };

            ToolLoop.builder(new Script(calls("count", "{}")))
                    .listener(listener)
                    .build()
                    .run("Go", tools(context), ALICE);

            assertThat(steps).containsExactly("turn 1", "call count", "result 1", "turn 2", "COMPLETED");
        });
    }

    @Test
    void theModelGetsTheOptionsAndTheToolboxButNotTheContext() {
        runner.run(context -> {
            Script model = new Script();

            ToolLoop.builder(model)
                    .options(ChatOptions.builder().temperature(0.25))
                    .build()
                    .run("Go", tools(context).named("count"), ALICE);

            ToolCallingChatOptions options =
                    (ToolCallingChatOptions) model.prompts().get(0).getOptions();
            assertThat(options.getTemperature()).isEqualTo(0.25);
            assertThat(options.getToolCallbacks())
                    .extracting(callback -> callback.getToolDefinition().name())
                    .containsExactly("count");
            assertThat(options.getToolContext()).isNullOrEmpty();
        });
    }

    @Test
    void aDirectResultEndsTheRunButItsFailureDoesNot() {
        runner.run(context -> {
            ToolRegistry tools = tools(context);
            tools.register(ToolDefinition.builder("report")
                    .description("Writes a report")
                    .metadata(SpringAiTools.RETURN_DIRECT, true)
                    .handler((arguments, caller) -> "All well")
                    .build());

            Result result = ToolLoop.create(new Script(calls("report", "{\"cut"), calls("report", "{}")))
                    .run("Go", tools, ALICE);

            assertThat(result.text()).isEqualTo("All well");
            assertThat(result.turns()).isEqualTo(2);
        });
    }

    static class Desk {

        private final AtomicInteger count = new AtomicInteger();
        private final CountDownLatch both = new CountDownLatch(2);

        @AgentTool(description = "Counts its calls")
        public int count() {
            return count.incrementAndGet();
        }

        @AgentTool(description = "Returns once two calls overlap", readOnly = true)
        public String meet() throws InterruptedException {
            both.countDown();
            await(both);
            return "met";
        }

        @AgentTool(description = "Fails")
        public void fail(int a, int b) {
            throw new ToolException("No");
        }
    }
}
