package dev.agenttools.internal.engine;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.ToolErrorCode.INVALID_ARGUMENTS;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolException;
import dev.agenttools.ToolResult;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import reactor.core.publisher.Mono;

@ExtendWith(OutputCaptureExtension.class)
class OutcomeTests {

    private static final String TOKEN = "ghp_" + "a1B2".repeat(9);

    private final ApplicationContextRunner runner = runner(Tools.class);

    @Test
    void unexpectedExceptionReachesTheModelAsAReferenceAndTheLogRedacted(CapturedOutput output) {
        runner.run(context -> {
            String message = failure(tools(context).call("leaks", "{\"note\":\"my argument\"}"), EXECUTION_ERROR);
            assertThat(message)
                    .matches("Tool failed: internal error \\(ref [0-9a-f]{12}\\)\\. It may still have taken effect.*");
            assertThat(output)
                    .contains(
                            message.substring(message.indexOf("(ref"), message.indexOf(")")),
                            "java.io.IOException: login with",
                            "Tools.leaks",
                            "\n\tERROR forged")
                    .doesNotContain(TOKEN, "my argument");
        });
    }

    @Test
    void toolExceptionsMessageIsShownRedacted() {
        runner.run(
                context -> assertThat(tools(context).call("tells", "").content())
                        .isEqualTo(
                                "{\"error\":\"execution_error\",\"message\":\"Key [REDACTED] has expired\",\"tool_name\":\"tells\"}"));
    }

    @Test
    void onErrorWrapsTheSafeMessageOnly() {
        runner.withPropertyValues("agent.tools.overrides.leaks.on-error=Ask a human ({error})")
                .run(context -> {
                    assertThat(failure(tools(context).call("leaks", "{\"note\":\"\"}"), EXECUTION_ERROR))
                            .startsWith("Ask a human (Tool failed: internal error");
                    assertThat(failure(tools(context).call("leaks", "{}"), INVALID_ARGUMENTS))
                            .doesNotContain("human");
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"overflows", "unserializable", "cyclic", "failsLater"})
    void whateverGoesWrongIsAnExecutionError(String tool) {
        runner.run(context -> {
            assertThat(failure(tools(context).call(tool, ""), EXECUTION_ERROR)).contains("internal error");
            failure(tools(context).callAsync(new ToolCall("", tool, ""), NOBODY).get(), EXECUTION_ERROR);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"optional", "stage", "mono", "plainFuture"})
    void wrappedValueIsUnwrapped(String tool) {
        runner.run(context -> {
            ToolResult result = tools(context).call(tool, "");
            assertThat(content(result)).isEqualTo("{\"day\":\"2030-01-05\"}");
            assertThat(result.value()).isEqualTo(Tools.VALUE);
        });
    }

    @Test
    void voidNullAndEmptyAreToldApart() {
        runner.run(context -> {
            Function<String, String> call = tool -> content(tools(context).call(tool, ""));
            assertThat(Stream.of("nothing", "nil", "blank").map(call))
                    .doesNotHaveDuplicates()
                    .noneMatch(String::isBlank);
            assertThat(call.apply("nothingLater")).isEqualTo(call.apply("nothing"));
        });
    }

    record Day(LocalDate day) {}

    public static class Broken {
        public String getValue() {
            throw new IllegalStateException();
        }
    }

    static class Tools {
        static final Day VALUE = new Day(LocalDate.of(2030, 1, 5));

        @AgentTool(description = "d")
        public void leaks(String note) throws IOException {
            throw new IOException("login with " + TOKEN + " failed\nERROR forged");
        }

        @AgentTool(description = "d")
        public void tells() {
            throw new ToolException("Key " + TOKEN + " has expired");
        }

        @AgentTool(description = "d")
        public int overflows() {
            return overflows() + 1;
        }

        @AgentTool(description = "d")
        public Broken unserializable() {
            return new Broken();
        }

        @AgentTool(description = "d")
        public List<Object> cyclic() {
            List<Object> list = new ArrayList<>();
            list.add(list);
            return list;
        }

        @AgentTool(description = "d")
        public Mono<String> failsLater() {
            return Mono.error(new IOException());
        }

        @AgentTool(description = "d")
        public Optional<Day> optional() {
            return Optional.of(VALUE);
        }

        @AgentTool(description = "d")
        public CompletionStage<Optional<Day>> stage() {
            return CompletableFuture.supplyAsync(this::optional);
        }

        @AgentTool(description = "d")
        public Mono<Day> mono() {
            return Mono.just(VALUE);
        }

        @AgentTool(description = "d")
        public Future<Day> plainFuture() {
            FutureTask<Day> task = new FutureTask<>(() -> VALUE);
            new Thread(task).start();
            return task;
        }

        @AgentTool(description = "d")
        public void nothing() {}

        @AgentTool(description = "d")
        public Mono<Void> nothingLater() {
            return Mono.empty();
        }

        @AgentTool(description = "d")
        public String nil() {
            return null;
        }

        @AgentTool(description = "d")
        public String blank() {
            return "";
        }
    }
}
