package dev.agenttools.internal.engine;

import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolInterceptor;
import dev.agenttools.ToolResult;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

class BatchTests {

    private final ApplicationContextRunner runner = runner(Steps.class);

    @Test
    void neighbouringReadsOverlapAndAWriteKeepsItsPlace() {
        runner.run(context -> assertThat(run(context, "meet", "meet", "write", "meet", "meet"))
                .containsExactly("0", "0", "1", "1", "1"));
    }

    @Test
    void parallelTrueOverlapsWritesToo() {
        runner.withPropertyValues("agent.tools.parallel=true")
                .run(context ->
                        assertThat(run(context, "meetToWrite", "meetToWrite")).containsExactly("0", "0"));
    }

    @Test
    void parallelFalseRunsOneAfterAnother() {
        runner.withPropertyValues("agent.tools.parallel=false", "agent.tools.overrides.awaitSecond.timeout=500ms")
                .run(context -> assertThat(run(context, "awaitSecond", "awaitSecond"))
                        .satisfiesExactly(
                                first -> assertThat(first).contains("timeout_error"),
                                second -> assertThat(second).isEqualTo("Done")));
    }

    @Test
    void resultsGoByPositionAndOneFailureSinksNoOther() {
        runner.run(context -> {
            List<ToolResult> results = tools(context)
                    .callAll(
                            List.of(
                                    new ToolCall("a", "meet", ""),
                                    new ToolCall("a", "nope", ""),
                                    new ToolCall(null, "meet", "{"),
                                    new ToolCall("", "meet", ""),
                                    new ToolCall("b", "write", "")),
                            NOBODY);
            assertThat(results)
                    .extracting(ToolResult::callId, ToolResult::isError)
                    .containsExactly(
                            tuple("a", false), tuple("a", true), tuple("", true), tuple("", false), tuple("b", false));
            assertThat(tools(context).callAll(List.of(), NOBODY)).isEmpty();
        });
    }

    @Test
    void largeBatchOfInterceptedCallsHoldsNoMoreThreadsThanTheLimit() {
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        ToolInterceptor counting = invocation -> {
            most.accumulateAndGet(inside.incrementAndGet(), Math::max);
            try {
                return invocation.proceed();
            } finally {
                inside.decrementAndGet();
            }
        };
        runner.withBean(ToolInterceptor.class, () -> counting)
                .withPropertyValues("agent.tools.max-concurrent=2")
                .run(context -> {
                    assertThat(run(context, Collections.nCopies(200, "meet").toArray(String[]::new)))
                            .containsOnly("0");
                    assertThat(most).hasValue(2);
                });
    }

    @Test
    void interruptedBatchStillHasAResultForEachCall() {
        runner.run(context -> {
            Thread.currentThread().interrupt();
            List<String> contents = run(context, "meet", "meet", "write");
            assertThat(Thread.interrupted()).isTrue();
            assertThat(contents).hasSize(3).allMatch(content -> content.contains("cancelled"));
        });
    }

    private static List<String> run(ApplicationContext context, String... names) {
        List<ToolCall> calls =
                Arrays.stream(names).map(name -> new ToolCall("", name, "")).toList();
        return tools(context).callAll(calls, NOBODY).stream()
                .map(ToolResult::content)
                .toList();
    }

    static class Steps {
        private final CyclicBarrier pair = new CyclicBarrier(2);
        private final AtomicInteger writes = new AtomicInteger();
        private final CountDownLatch both = new CountDownLatch(2);

        @AgentTool(description = "d", readOnly = true, maxAttempts = 1)
        public void awaitSecond() throws InterruptedException {
            both.countDown();
            both.await();
        }

        @AgentTool(description = "d", readOnly = true, maxAttempts = 1)
        public int meet() throws Exception {
            pair.await();
            return writes.get();
        }

        @AgentTool(description = "d")
        public int meetToWrite() throws Exception {
            return meet();
        }

        @AgentTool(description = "d")
        public int write() {
            return writes.incrementAndGet();
        }
    }
}
