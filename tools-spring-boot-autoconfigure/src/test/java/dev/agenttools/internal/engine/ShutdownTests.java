package dev.agenttools.internal.engine;

import static dev.agenttools.ToolErrorCode.CANCELLED;
import static dev.agenttools.ToolErrorCode.UNAVAILABLE;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ShutdownTests {

    private final ApplicationContextRunner runner =
            runner(Tools.class).withConfiguration(AutoConfigurations.of(LifecycleAutoConfiguration.class));

    @Test
    void runningCallFinishesWithItsNestedOnesWhileNewOnesAreRefused() {
        runner.run(context -> {
            ToolRegistry tools = tools(context);
            CountDownLatch release = context.getBean(Tools.class).release();
            CompletableFuture<ToolResult> running = tools.callAsync(new ToolCall("", "slow", ""), NOBODY);
            CompletableFuture<Void> closing = CompletableFuture.runAsync(context::close);
            failure(Awaitility.await().until(() -> tools.call("quick", ""), ToolResult::isError), UNAVAILABLE);
            assertThat(closing).isNotDone();

            release.countDown();
            closing.get(20, TimeUnit.SECONDS);
            assertThat(content(running.get())).isEqualTo("done");
            failure(tools.call("quick", ""), UNAVAILABLE);
            failure(tools.callAsync(new ToolCall("", "quick", ""), NOBODY).get(), UNAVAILABLE);
        });
    }

    @Test
    void callThatOutlastsBootsTimeoutIsCancelled() {
        runner.withPropertyValues("spring.lifecycle.timeout-per-shutdown-phase=50ms")
                .run(context -> {
                    CompletableFuture<ToolResult> running =
                            tools(context).callAsync(new ToolCall("", "slow", ""), NOBODY);
                    context.close();
                    failure(running.get(20, TimeUnit.SECONDS), CANCELLED);
                });
    }

    static class Tools {
        private final CountDownLatch release = new CountDownLatch(1);
        private final ToolRegistry registry;

        Tools(ToolRegistry registry) {
            this.registry = registry;
        }

        CountDownLatch release() {
            return release;
        }

        @AgentTool(description = "d")
        public String slow() throws InterruptedException {
            await(release);
            return registry.call("quick", "").content();
        }

        @AgentTool(description = "d")
        public String quick() {
            return "done";
        }
    }
}
