package dev.agenttools.internal.failure;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolResult;
import dev.agenttools.support.Fixtures;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.http.ResponseEntity;
import reactor.core.publisher.Mono;

class ResponseEntityTests {

    private final List<ResponseEntity<?>> answers = new ArrayList<>();
    private final ApplicationContextRunner runner = runner().withBean(Tools.class, () -> new Tools(answers));

    @ParameterizedTest
    @ValueSource(strings = {"plain", "future", "mono", "cached", "handler"})
    void modelGetsTheBodyAfterARetryOfABusyStatus(String tool) {
        answers.add(ResponseEntity.status(503).body("down"));
        answers.add(ResponseEntity.ok().header("X-Node", "db7").body(List.of(1, 2)));
        runner.withBean(
                        ToolDefinition.class,
                        () -> ToolDefinition.builder("handler")
                                .description("d")
                                .readOnly(true)
                                .handler((arguments, call) -> answers.remove(0))
                                .build())
                .run(context -> {
                    ToolResult result = tools(context).call(tool, "", user("u"));
                    assertThat(content(result)).isEqualTo("[1,2]");
                    assertThat(result.value()).isEqualTo(List.of(1, 2));
                    assertThat(result.attempts()).isEqualTo(2);
                });
    }

    @Test
    void successIsCachedAndAnErrorIsNot() {
        answers.add(ResponseEntity.status(404).body("hidden"));
        answers.add(ResponseEntity.ok().eTag("7").body(new ArrayList<>(List.of(1))));
        runner.run(context -> {
            assertThat(failure(tools(context).call("cached", "", user("u")), EXECUTION_ERROR))
                    .startsWith("Tool failed: not found (status 404)")
                    .doesNotContain("hidden");
            for (int attempts : List.of(1, 0)) {
                ToolResult result = tools(context).call("cached", "", user("u"));
                assertThat(content(result)).isEqualTo("[1]");
                assertThat(result.attempts()).isEqualTo(attempts);
            }
        });
    }

    @Test
    void emptyResponseIsDoneForAWriteAndNoResultForARead() {
        answers.add(ResponseEntity.noContent().build());
        runner.run(context -> {
            assertThat(content(tools(context).call("write", ""))).isEqualTo("Done");
            assertThat(content(tools(context).call("plain", ""))).isEqualTo("[No result]");
        });
    }

    @Test
    void errorOfAWriteIsOfUnknownEffect() {
        answers.add(ResponseEntity.status(502).build());
        runner.run(context ->
                assertThat(tools(context).call("write", "").content()).contains("\"effect\":\"unknown\""));
    }

    @Test
    void streamedBodyIsReadAndThoseOfErrorsAreClosed() {
        CountDownLatch closed = new CountDownLatch(3);
        for (int status : List.of(503, 404, 200)) {
            answers.add(ResponseEntity.status(status).body(new StringReader("text") {
                private boolean open = true;

                @Override
                public synchronized void close() {
                    if (open) {
                        open = false;
                        closed.countDown();
                    }
                }
            }));
        }
        runner.run(context -> {
            failure(tools(context).call("plain", ""), EXECUTION_ERROR);
            assertThat(content(tools(context).call("plain", ""))).isEqualTo("text");
            Fixtures.await(closed);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 304, 404, 503})
    void javaCallerGetsTheResponseItself(int status) {
        ResponseEntity<?> response = ResponseEntity.status(status).body("text");
        answers.add(response);
        runner.run(context -> {
            Tools tools = context.getBean(Tools.class);
            assertThat(List.of(tools.plain(), tools.future().get(), tools.mono().block()))
                    .allSatisfy(each -> assertThat(each).isSameAs(response));
        });
    }

    static class Tools {
        private final List<ResponseEntity<?>> answers;
        private final AtomicInteger runs = new AtomicInteger();

        Tools(List<ResponseEntity<?>> answers) {
            this.answers = answers;
        }

        @AgentTool(description = "d", readOnly = true)
        public ResponseEntity<?> plain() {
            return answers.get(Math.min(runs.getAndIncrement(), answers.size() - 1));
        }

        @AgentTool(description = "d", readOnly = true)
        public CompletableFuture<ResponseEntity<?>> future() {
            return CompletableFuture.supplyAsync(this::plain);
        }

        @AgentTool(description = "d", readOnly = true)
        public Mono<ResponseEntity<?>> mono() {
            return Mono.fromSupplier(this::plain);
        }

        @AgentTool(description = "d", readOnly = true, cacheTtl = "1m")
        public ResponseEntity<?> cached() {
            return plain();
        }

        @AgentTool(description = "d")
        public ResponseEntity<?> write() {
            return plain();
        }
    }
}
