package dev.agenttools.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

class StarterAloneTests {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "org.springframework.boot.actuate.endpoint.annotation.Endpoint",
                "org.springframework.web.context.request.RequestContextHolder",
                "jakarta.validation.Validator",
                "org.springframework.security.core.Authentication",
                "org.springframework.transaction.TransactionManager",
                "org.springframework.ai.chat.model.ChatModel",
                "dev.langchain4j.service.tool.ToolProvider",
                "reactor.core.publisher.Mono",
                "kotlin.Unit"
            })
    void bringsNoIntegration(String type) {
        assertThat(ClassUtils.isPresent(type, null)).isFalse();
    }

    @Test
    void everyGuardWorksWithoutThem(@TempDir Path artifacts) throws Exception {
        try (ConfigurableApplicationContext context = SpringApplication.run(
                Application.class,
                "--spring.main.banner-mode=off",
                "--agent.tools.artifacts.enabled=true",
                "--agent.tools.artifacts.directory=" + artifacts,
                "--agent.tools.overrides.add.rate-limit=10/1m")) {
            ToolRegistry tools = context.getBean(ToolRegistry.class);
            ToolExecutionContext user =
                    ToolExecutionContext.builder().userId("u1").build();
            assertThat(tools.call("add", "{\"a\":1,\"b\":2}", user).content()).isEqualTo("3");
            assertThat(tools.call("add", "{\"a\":1}").content()).contains("invalid_arguments");
            assertThat(tools.call("hangs", "").content()).contains("timeout_error");
            assertThat(tools.call("fails", "").content())
                    .contains("internal error")
                    .doesNotContain("detail");
            assertThat(tools.callAsync(new ToolCall("", "lines", ""), user)
                            .get()
                            .artifactId())
                    .isPresent();
            assertThat(context.getBean(Application.class).later().get()).isEqualTo("later");
        }
    }

    @EnableAutoConfiguration
    static class Application {

        @AgentTool(description = "d", readOnly = true, cacheTtl = "1m", confirmWhen = "a > 100")
        public int add(int a, int b) {
            return a + b;
        }

        @AgentTool(description = "d", timeout = "50ms")
        public void hangs() throws InterruptedException {
            new CountDownLatch(1).await();
        }

        @AgentTool(description = "d", idempotent = true, maxAttempts = 2)
        public void fails() throws IOException {
            throw new IOException("detail");
        }

        @AgentTool(description = "d")
        public Stream<String> lines() {
            return IntStream.range(0, 10_000).mapToObj(i -> "line " + i);
        }

        @AgentTool(description = "d")
        public CompletableFuture<String> later() {
            return CompletableFuture.completedFuture("later");
        }
    }
}
