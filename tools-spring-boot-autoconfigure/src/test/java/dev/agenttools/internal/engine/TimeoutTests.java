package dev.agenttools.internal.engine;

import static dev.agenttools.ToolErrorCode.TIMEOUT_ERROR;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.hang;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import reactor.core.publisher.Mono;

class TimeoutTests {

    private final ApplicationContextRunner runner = runner(Slow.class);

    @Test
    void callerIsFreedFromASocketReadThatIgnoresInterrupts() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            runner.run(context -> assertThat(tools(context)
                            .call("track", "{\"port\":" + silent.getLocalPort() + "}")
                            .content())
                    .isEqualTo("{\"error\":\"timeout_error\",\"message\":\"Tool track timed out after 0.1 seconds\","
                            + "\"tool_name\":\"track\",\"timeout_seconds\":0.1}"));
        }
    }

    @Test
    void toolThatChangesThingsMayStillHaveTakenEffect() {
        runner.run(context -> {
            ToolResult result = tools(context).call("write", "");
            assertThat(failure(result, TIMEOUT_ERROR)).contains("may still have taken effect");
            assertThat(result.attempts()).isOne();
        });
    }

    @Test
    void onTimeoutReplacesTheMessageButNotTheWarning() {
        runner.withPropertyValues("agent.tools.overrides.write.on-timeout=The ledger is slow.")
                .run(
                        context -> assertThat(failure(tools(context).call("write", ""), TIMEOUT_ERROR))
                                .isEqualTo(
                                        "The ledger is slow. It may still have taken effect, so check before you call it again."));
    }

    @Test
    void directCallIsHeldToTheTimeoutToo() {
        runner.run(context -> assertThatExceptionOfType(ToolException.class)
                .isThrownBy(context.getBean(Slow.class)::write)
                .satisfies(ex -> assertThat(ex.error().code()).isEqualTo(TIMEOUT_ERROR)));
    }

    @Test
    void hardModeUsesAWorkerAndInterruptModeTheCallersThread() {
        String caller = Thread.currentThread().getName();
        runner.run(context ->
                assertThat(content(tools(context).call("thread", ""))).startsWith("agent-tool-"));
        runner.withPropertyValues("agent.tools.timeout-mode=interrupt").run(context -> {
            assertThat(content(tools(context).call("thread", ""))).isEqualTo(caller);
            failure(tools(context).call("write", ""), TIMEOUT_ERROR);
            assertThat(Thread.interrupted()).isFalse();
        });
    }

    @Test
    void valueThatComesAfterTheInterruptIsStillATimeoutAndLeavesNoInterruptBehind() {
        runner.withPropertyValues("agent.tools.timeout-mode=interrupt").run(context -> {
            failure(tools(context).call("stubborn", ""), TIMEOUT_ERROR);
            assertThat(Thread.interrupted()).isFalse();
        });
    }

    @Test
    void completionOfAFutureIsPartOfTheAttempt() {
        CompletableFuture<String> never = new CompletableFuture<>();
        CountDownLatch cancelled = new CountDownLatch(2);
        never.whenComplete((value, ex) -> cancelled.countDown());
        runner.run(context -> {
            tools(context)
                    .register(
                            quick("future").handler((arguments, call) -> never).build());
            tools(context)
                    .register(quick("mono")
                            .handler((arguments, call) -> Mono.never().doOnCancel(cancelled::countDown))
                            .build());
            failure(tools(context).call("future", ""), TIMEOUT_ERROR);
            failure(tools(context).call("mono", ""), TIMEOUT_ERROR);
            await(cancelled);
        });
    }

    @Test
    void resultWhoseSerializationHangsTimesOutAndIsNotRetried() {
        CountDownLatch release = new CountDownLatch(1);
        Iterable<String> lazy = () -> {
            awaitIgnoringInterrupts(release);
            return List.of("a").iterator();
        };
        Map<String, Object> value = Map.of("items", lazy);
        runner.run(context -> {
            tools(context)
                    .register(quick("plain")
                            .readOnly(true)
                            .handler((arguments, call) -> value)
                            .build());
            tools(context)
                    .register(quick("future")
                            .readOnly(true)
                            .handler((arguments, call) -> CompletableFuture.completedFuture(value))
                            .build());
            assertThat(tools(context)
                            .callAll(
                                    List.of(new ToolCall("", "plain", ""), new ToolCall("", "future", "")),
                                    ToolExecutionContext.empty()))
                    .allSatisfy(result -> {
                        failure(result, TIMEOUT_ERROR);
                        assertThat(result.attempts()).isOne();
                    });
            release.countDown();
        });
    }

    @Test
    void streamThatComesTooLateIsClosed() {
        CountDownLatch release = new CountDownLatch(1);
        CountDownLatch closed = new CountDownLatch(1);
        runner.run(context -> {
            tools(context)
                    .register(quick("late")
                            .handler((arguments, call) -> {
                                awaitIgnoringInterrupts(release);
                                return Stream.of("a").onClose(closed::countDown);
                            })
                            .build());
            failure(tools(context).call("late", ""), TIMEOUT_ERROR);
            release.countDown();
            await(closed);
        });
    }

    @Test
    void deadlineThatHasPassedStartsNothing() {
        runner.run(context -> {
            ToolExecutionContext late =
                    ToolExecutionContext.builder().deadline(Instant.MIN).build();
            ToolResult result = tools(context).call("write", "", late);
            assertThat(failure(result, TIMEOUT_ERROR)).contains("did not run").doesNotContain("taken effect");
            assertThat(result.attempts()).isZero();
        });
    }

    @Test
    void deadlineBoundsAToolWithoutATimeoutAndAFarOneBoundsNothing() {
        runner.withPropertyValues("agent.tools.overrides.write.timeout=none").run(context -> {
            ToolExecutionContext.Builder until = ToolExecutionContext.builder();
            failure(
                    tools(context)
                            .call(
                                    "write",
                                    "",
                                    until.deadline(Instant.now().plusMillis(50)).build()),
                    TIMEOUT_ERROR);
            content(tools(context)
                    .call("thread", "", until.deadline(Instant.MAX).build()));
        });
    }

    private static ToolDefinition.Builder quick(String name) {
        return ToolDefinition.builder(name).description(name).timeout(Duration.ofMillis(200));
    }

    static class Slow {

        @AgentTool(description = "d", timeout = "0.1", readOnly = true, maxAttempts = 1)
        public int track(int port) throws IOException {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return socket.getInputStream().read();
            }
        }

        @AgentTool(description = "d", timeout = "200ms")
        public String write() throws InterruptedException {
            return hang();
        }

        @AgentTool(description = "d", timeout = "50ms")
        public String stubborn() {
            while (!Thread.currentThread().isInterrupted()) {
                Thread.onSpinWait();
            }
            return "done";
        }

        @AgentTool(description = "d")
        public String thread() {
            return Thread.currentThread().getName();
        }
    }
}
