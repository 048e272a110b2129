package dev.agenttools.langchain4j;

import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolContextResolver;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.Toolbox;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.service.tool.ToolExecutionResult;
import dev.langchain4j.service.tool.ToolExecutor;
import dev.langchain4j.service.tool.ToolProviderRequest;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CallOrderTests {

    @Test
    void asynchronousServiceOverlapsReadsAndKeepsAWriteInItsPlace() {
        runner(Steps.class)
                .run(context -> assertThat(run(tools(context), "meet", "meet", "write", "meet", "meet", "write"))
                        .containsExactly("0", "0", "1", "1", "1", "2"));
    }

    @Test
    void theSettingForBatchesDecidesWhatOverlaps() {
        runner(Steps.class)
                .withPropertyValues("agent.tools.overrides.meet.read-only=false", "agent.tools.parallel=true")
                .run(context -> assertThat(run(tools(context), "meet", "meet")).containsExactly("0", "0"));
    }

    @Test
    void equalWritesOfARequestEachRunAroundOneThatWaitsForApproval() {
        ToolExecutionContext request =
                ToolExecutionContext.builder().userId("ann").requestId("m-1").build();
        runner(Steps.class)
                .withPropertyValues("agent.tools.overrides.pay.requires-confirmation=true")
                .withBean(ToolContextResolver.class, () -> given -> request)
                .run(context -> {
                    InvocationContext invocation = invocation();
                    run(tools(context), invocation, "write", "pay");
                    ToolApprovals approvals = context.getBean(ToolApprovals.class);
                    approvals.approve(approvals.pending().get(0).id());

                    assertThat(run(tools(context), invocation, "pay", "write")).containsExactly("2", "3");
                });
    }

    private static InvocationContext invocation() {
        return InvocationContext.builder().invocationId(UUID.randomUUID()).build();
    }

    private static List<String> run(Toolbox tools, String... names) {
        return run(tools, invocation(), names);
    }

    private static List<String> run(Toolbox tools, InvocationContext invocation, String... names) {

        ToolExecutor executor = LangChain4jTools.provider(tools)
                .provideTools(ToolProviderRequest.builder()
                        .invocationContext(invocation)
                        .userMessage(UserMessage.from("Go"))
                        .build())
                .toolExecutorByName("write");
        List<CompletableFuture<ToolExecutionResult>> results = Stream.of(names)
                .map(name -> executor.executeAsync(
                        ToolExecutionRequest.builder().name(name).build(), invocation))
                .toList();
        return results.stream().map(result -> result.join().resultText()).toList();
    }

    static class Steps {
        private final CyclicBarrier pair = new CyclicBarrier(2);
        private final AtomicInteger writes = new AtomicInteger();

        @AgentTool(description = "d", readOnly = true)
        public int meet() throws Exception {
            pair.await();
            return writes.get();
        }

        @AgentTool(description = "d")
        public int pay() {
            return writes.incrementAndGet();
        }

        @AgentTool(description = "d")
        public int write() {
            return writes.incrementAndGet();
        }
    }
}
