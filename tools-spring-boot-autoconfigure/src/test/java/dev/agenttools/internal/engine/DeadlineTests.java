package dev.agenttools.internal.engine;

import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.hang;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.agenttools.AgentTool;
import dev.agenttools.ArtifactStore;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolHandler;
import dev.agenttools.ToolInterceptor;
import dev.agenttools.ToolInvocation;
import dev.agenttools.ToolResult;
import dev.agenttools.internal.approval.ApprovalStore;
import dev.agenttools.internal.approval.LocalApprovalStore;
import dev.agenttools.internal.artifact.DirectoryArtifactStore;
import dev.agenttools.support.Fixtures;
import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import tools.jackson.databind.JsonNode;

/** Nothing that a tool, its result or a store does holds the caller beyond its time. Each hangs until the test is over. */
@Timeout(60)
class DeadlineTests {

    private final CountDownLatch release = new CountDownLatch(1);

    @AfterEach
    void letGo() {
        release.countDown();
    }

    @Test
    void interruptThatBlocksHoldsUpNobodysTimeout() {
        CountDownLatch closing = new CountDownLatch(1);
        InputStream stalled = new InputStream() {
            @Override
            public int read() {
                awaitIgnoringInterrupts(release);
                return -1;
            }

            /** The channel calls this on the thread that interrupts, and HTTP clients wait in it for the read. */
            @Override
            public void close() {
                closing.countDown();
                read();
            }
        };
        runner().withPropertyValues(
                        "agent.tools.timeout=300ms",
                        "agent.tools.toolsets.inline.timeout-mode=interrupt",
                        "agent.tools.toolsets.inline.optional=true")
                .run(context -> {
                    tools(context)
                            .register(tool(
                                            "download",
                                            (arguments, caller) ->
                                                    Channels.newChannel(stalled).read(ByteBuffer.allocate(1)))
                                    .build());
                    tools(context)
                            .register(
                                    tool("hard", (arguments, caller) -> hang()).build());
                    tools(context)
                            .register(tool("inline", (arguments, caller) -> hang())
                                    .toolset("inline")
                                    .build());

                    failure(tools(context).call("download", ""), ToolErrorCode.TIMEOUT_ERROR);
                    await(closing);

                    failure(tools(context).call("hard", ""), ToolErrorCode.TIMEOUT_ERROR);
                    failure(tools(context).call("inline", ""), ToolErrorCode.TIMEOUT_ERROR);
                    assertThat(release.getCount()).isOne();
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void textAndNumbersAreWrittenWithinTheDeadline(boolean intercepted) {
        ArtifactStore frozen =
                frozen(ArtifactStore.class, "create", DirectoryArtifactStore.temporary("deadline-tests"));
        BigDecimal endless = new BigDecimal(1) {
            @Override
            public String toString() {
                awaitIgnoringInterrupts(release);
                return "1";
            }
        };
        ApplicationContextRunner runner = runner().withPropertyValues("agent.tools.artifacts.enabled=true")
                .withBean(ArtifactStore.class, () -> frozen);
        (intercepted ? runner.withBean(ToolInterceptor.class, () -> ToolInvocation::proceed) : runner).run(context -> {
            tools(context)
                    .register(tool("text", (arguments, caller) -> "line\n".repeat(10_000))
                            .build());
            tools(context)
                    .register(tool("number", (arguments, caller) -> endless).build());

            for (String name : List.of("text", "number")) {
                ToolResult result = tools(context).call(name, "", soon());
                failure(result, ToolErrorCode.TIMEOUT_ERROR);
                assertThat(result.content()).contains("\"effect\":\"done\"");
            }
        });
    }

    @Test
    void callerDoesNotWaitForAFrozenStoreToTakeItsApprovalBack() {
        runner().withBean(ApprovalStore.class, () -> frozen(ApprovalStore.class, "restore", new LocalApprovalStore()))
                .run(context -> {
                    tools(context)
                            .register(tool("pay", (arguments, caller) -> "paid")
                                    .requiresConfirmation(true)
                                    .setting("rate-limit", "1/1h")
                                    .build());
                    ToolApprovals approvals = context.getBean(ToolApprovals.class);

                    for (String outcome : List.of("success", "rate_limited")) {
                        tools(context).call("pay", "", user("alice"));
                        approvals.approve(approvals.pending().get(0).id());
                        assertThat(tools(context).call("pay", "", soon()).outcome())
                                .isEqualTo(outcome);
                    }
                });
    }

    @Test
    void largeArgumentsAreBoundAndCheckedWithinTheDeadline() {
        runner(Slow.class).run(context -> {
            String padding = ",\"padding\":\"" + "x".repeat(100_000) + "\"}";

            for (String name : List.of("binds", "checks")) {
                assertThat(failure(
                                tools(context).call(name, "{\"value\":{\"n\":1}" + padding, soon()),
                                ToolErrorCode.TIMEOUT_ERROR))
                        .contains("did not run");
            }
        });
    }

    private static ToolExecutionContext soon() {
        return user("alice").toBuilder().deadline(Instant.now().plusSeconds(1)).build();
    }

    private <T> T frozen(Class<T> type, String operation, T store) {
        ProxyFactory proxy = new ProxyFactory(store);
        proxy.addAdvice((MethodInterceptor) call -> {
            if (call.getMethod().getName().equals(operation)) {
                awaitIgnoringInterrupts(release);
            }
            return call.proceed();
        });
        return type.cast(proxy.getProxy());
    }

    private static ToolDefinition.Builder tool(String name, ToolHandler<JsonNode> handler) {
        return ToolDefinition.builder(name).description("d").handler(handler);
    }

    record SlowToBind(int n) {
        SlowToBind {
            assertThatExceptionOfType(InterruptedException.class).isThrownBy(Fixtures::hang);
        }
    }

    record SlowToCheck(int n) {
        @JsonIgnore
        @AssertTrue
        boolean isValid() throws InterruptedException {
            return hang().isEmpty();
        }
    }

    static class Slow {

        @AgentTool(description = "d")
        public void binds(SlowToBind value, String padding) {}

        @AgentTool(description = "d")
        public void checks(@Valid SlowToCheck value, String padding) {}
    }
}
