package dev.agenttools.internal.engine;

import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** Which writes of a batch start, and when a write may be repeated. */
class WriteOrderTests {

    private static final ToolExecutionContext ALICE = user("alice");

    private final List<String> writes = new CopyOnWriteArrayList<>();
    private final CountDownLatch release = new CountDownLatch(1);
    private final ApplicationContextRunner runner = runner().withInitializer(context -> ((GenericApplicationContext)
                    context)
            .registerBean(Shop.class, () -> new Shop(writes, release, context.getBeanProvider(ToolRegistry.class))));

    @AfterEach
    void letGo() {
        release.countDown();
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "true", "false"})
    void writeIsSkippedBehindOneThatWaitsForApprovalOrWasDenied(String parallel) {
        runner.withPropertyValues("agent.tools.parallel=" + parallel).run(context -> {
            List<ToolResult> waiting = batch(context, "pay", "look", "ship", "pay");
            assertThat(waiting)
                    .map(ToolResult::outcome)
                    .containsExactly("confirmation_required", "success", "skipped", "skipped");
            assertThat(waiting.get(2).content()).contains("tool pay waits for approval");

            ToolApprovals approvals = context.getBean(ToolApprovals.class);
            approvals.deny(approvals.pending().get(0).id(), "No");
            assertThat(failure(batch(context, "pay", "ship").get(1), ToolErrorCode.SKIPPED))
                    .contains("was not confirmed");
            assertThat(writes).isEmpty();
        });
    }

    @Test
    void writeIsSkippedBehindOneWhoseApprovalCouldNotEvenBeAskedFor() {
        runner.withPropertyValues("agent.tools.approvals.max-pending=1").run(context -> {
            tools(context).call("pay", "", user("bob"));

            assertThat(batch(context, "pay", "ship"))
                    .map(ToolResult::outcome)
                    .containsExactly("unavailable", "skipped");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"stuck", "stuckFuture", "swallowsNestedTimeout"})
    void writeIsSkippedBehindOneThatMayStillBeRunning(String first) {
        runner.run(context -> {
            assertThat(failure(batch(context, first, "ship").get(1), ToolErrorCode.SKIPPED))
                    .contains("tool " + first + " may still be running");
            assertThat(writes).doesNotContain("ship");
        });
    }

    @Test
    void writeThatHasFailedAndEndedSkipsNothing() {
        runner.run(context -> assertThat(batch(context, "breaks", "nope", "ship"))
                .map(ToolResult::outcome)
                .containsExactly("execution_error", "unknown_tool", "success"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"stuck", "stuckFuture", "throwsOnNestedTimeout"})
    void writeIsNotRetriedWhileItsEarlierAttemptStillRuns(String tool) {
        runner.run(context -> {
            ToolResult result = tools(context).call(tool, "");

            assertThat(result.attempts()).isOne();
            assertThat(result.content()).contains("\"effect\":\"unknown\"");
        });
    }

    @Test
    void readOvertakesOneStuckAttemptButDoesNotPileUp() {
        runner.run(context -> assertThat(Stream.of(1, 2)
                        .map(call -> tools(context).call("stuckRead", "").attempts()))
                .containsExactly(2, 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shipsAndFails", "readsAndShips", "shipsTwoLevelsDown"})
    void toolThatHasCalledAWriteIsNotRetried(String tool) {
        runner.run(context -> {
            assertThat(failure(tools(context).call(tool, ""), ToolErrorCode.EXECUTION_ERROR))
                    .contains("may still have taken effect");
            assertThat(writes).containsExactly("ship");
        });
    }

    @Test
    void toolWhoseNestedWriteWasRefusedIsStillRetried() {
        runner.withPropertyValues("agent.tools.overrides.ship.permissions=shipping")
                .run(context -> assertThat(
                                tools(context).call("shipsAndFails", "").attempts())
                        .isEqualTo(3));
    }

    private static List<ToolResult> batch(ApplicationContext context, String... names) {
        return tools(context)
                .callAll(
                        Stream.of(names).map(name -> new ToolCall("", name, "")).toList(), ALICE);
    }

    static class Shop {

        private final List<String> writes;
        private final CountDownLatch release;
        private final ObjectProvider<ToolRegistry> tools;

        Shop(List<String> writes, CountDownLatch release, ObjectProvider<ToolRegistry> tools) {
            this.writes = writes;
            this.release = release;
            this.tools = tools;
        }

        @AgentTool(description = "d", requiresConfirmation = true)
        public void pay() {
            writes.add("pay");
        }

        @AgentTool(description = "d")
        public void ship() {
            writes.add("ship");
        }

        @AgentTool(description = "d", readOnly = true)
        public void look() {}

        @AgentTool(description = "d")
        public void breaks() {
            throw new IllegalStateException();
        }

        @AgentTool(description = "d", idempotent = true, timeout = "300ms")
        public void stuck() {
            awaitIgnoringInterrupts(release);
        }

        @AgentTool(description = "d", idempotent = true, timeout = "300ms")
        public CompletableFuture<String> stuckFuture() {
            return new CompletableFuture<>();
        }

        @AgentTool(description = "d", readOnly = true, timeout = "300ms")
        public void stuckRead() {
            awaitIgnoringInterrupts(release);
        }

        @AgentTool(description = "d")
        public void swallowsNestedTimeout() {
            tools.getObject().call("stuck", "");
        }

        @AgentTool(description = "d", idempotent = true)
        public void throwsOnNestedTimeout() {
            throw new IllegalStateException(tools.getObject().call("stuck", "").outcome());
        }

        @AgentTool(description = "d", idempotent = true)
        public void shipsAndFails() {
            throw new IllegalStateException(tools.getObject().call("ship", "").outcome());
        }

        @AgentTool(description = "d", readOnly = true)
        public void readsAndShips() {
            shipsAndFails();
        }

        @AgentTool(description = "d", idempotent = true)
        public void shipsTwoLevelsDown() {
            throw new IllegalStateException(
                    tools.getObject().call("shipsAndFails", "").outcome());
        }
    }
}
