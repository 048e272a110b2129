package dev.agenttools.internal.engine;

import static dev.agenttools.ToolErrorCode.TIMEOUT_ERROR;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ConcurrencyLimitTests {

    private final ApplicationContextRunner runner =
            runner(Gate.class).withPropertyValues("agent.tools.max-concurrent=2");

    @ParameterizedTest
    @ValueSource(strings = {"hard", "interrupt"})
    void callsOverTheLimitWaitTheirTurn(String mode) {
        runner.withPropertyValues("agent.tools.timeout-mode=" + mode).run(context -> {
            Gate gate = context.getBean(Gate.class);
            ExecutorService callers = Executors.newFixedThreadPool(16);
            try {
                List<Future<ToolResult>> results = IntStream.range(0, 200)
                        .mapToObj(i -> callers.submit(() -> tools(context).call("pass", "")))
                        .toList();
                await(gate.twoInside());
                gate.open();
                for (Future<ToolResult> result : results) {
                    assertThat(content(result.get())).isIn("1", "2");
                }
            } finally {
                callers.shutdown();
            }
        });
    }

    @Test
    void timedOutAttemptKeepsItsSlotUntilItEndsAndOtherToolsGoOn() {
        runner.withPropertyValues("agent.tools.overrides.pass.timeout=300ms").run(context -> {
            ToolRegistry tools = tools(context);
            ToolCall call = new ToolCall("", "pass", "");
            List<CompletableFuture<ToolResult>> stuck =
                    List.of(tools.callAsync(call, NOBODY), tools.callAsync(call, NOBODY));
            stuck.forEach(
                    result -> assertThat(failure(result.join(), TIMEOUT_ERROR)).contains("taken effect"));

            List<CompletableFuture<ToolResult>> queued = IntStream.range(0, 500)
                    .mapToObj(i -> tools.callAsync(call, NOBODY))
                    .toList();
            assertThat(content(tools.call("other", ""))).isEqualTo("fine");
            queued.forEach(
                    result -> assertThat(failure(result.join(), TIMEOUT_ERROR)).contains("did not run"));

            context.getBean(Gate.class).open();
            content(tools.call("pass", ""));
        });
    }

    @Test
    void resultIsRenderedByTheWorkerThatRanTheTool() {
        runner.run(context -> {
            tools(context)
                    .register(ToolDefinition.builder("threads")
                            .description("d")
                            .handler((arguments, call) ->
                                    new Threads(Thread.currentThread().getName()))
                            .build());

            assertThat(content(tools(context).call("threads", ""))).matches("\\{\"names\":\"(agent-tool-\\d+) \\1\"}");
        });
    }

    @Test
    void callsThatWaitForAFutureHoldNoWorker() {
        runner.withPropertyValues("agent.tools.max-concurrent=1000").run(context -> {
            CompletableFuture<String> backEnd = new CompletableFuture<>();
            Semaphore started = new Semaphore(0);
            Set<Thread> threads = ConcurrentHashMap.newKeySet();
            tools(context)
                    .register(ToolDefinition.builder("later")
                            .description("d")
                            .handler((arguments, call) -> {
                                threads.add(Thread.currentThread());
                                started.release();
                                return backEnd.copy();
                            })
                            .build());
            List<CompletableFuture<ToolResult>> results = new ArrayList<>();
            for (int i = 0; i < 500; i++) {
                results.add(tools(context).callAsync(new ToolCall("", "later", ""), NOBODY));
                started.acquire();
            }
            assertThat(threads).hasSizeLessThan(100);
            backEnd.complete("done");
            results.forEach(result -> assertThat(content(result.join())).isEqualTo("done"));
        });
    }

    record Threads(String names) {

        @Override
        public String names() {
            return names + " " + Thread.currentThread().getName();
        }
    }

    static class Gate {
        private final CountDownLatch open = new CountDownLatch(1);
        private final CountDownLatch twoInside = new CountDownLatch(2);
        private final AtomicInteger inside = new AtomicInteger();

        void open() {
            open.countDown();
        }

        CountDownLatch twoInside() {
            return twoInside;
        }

        @AgentTool(description = "d")
        public int pass() {
            inside.incrementAndGet();
            twoInside.countDown();
            awaitIgnoringInterrupts(open);
            return inside.getAndDecrement();
        }

        @AgentTool(description = "d")
        public String other() {
            return "fine";
        }
    }
}
