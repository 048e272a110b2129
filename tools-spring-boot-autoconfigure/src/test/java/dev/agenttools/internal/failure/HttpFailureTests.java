package dev.agenttools.internal.failure;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.internal.failure.BackEnd.body;
import static dev.agenttools.internal.failure.BackEnd.status;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.http.ResponseEntity;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;
import reactor.core.publisher.Mono;

class HttpFailureTests {

    private static final List<String> CLIENTS = List.of("rest", "reactive", "declared", "wrapped", "entity");

    private ToolRegistry tools;
    private BackEnd backEnd;

    @ParameterizedTest
    @CsvSource({
        "400, invalid, 1",
        "401, refused, 1",
        "403, refused, 1",
        "404, not_found, 1",
        "409, conflict, 1",
        "429, busy, 3",
        "500, unavailable, 3",
        "503, busy, 3",
        "501, , 1"
    })
    void statusDecidesTheRetriesAndWhatTheModelIsTold(int status, String reason, int requests) {
        forEachClient(client -> {
            ToolResult result = call(client, status(status));
            failure(result, EXECUTION_ERROR);
            assertThat(details(result)).isEqualTo(reason == null ? Map.of() : Map.of("reason", reason));
            assertThat(result.content()).doesNotContain(BackEnd.TEXT, "localhost");
            assertThat(backEnd.requests()).as(client).isEqualTo(requests);
        });
    }

    @Test
    void retryAfterAboveTheLongestPauseIsPassedOn() {
        forEachClient(
                client -> {
                    assertThat(call(client, status(429, "20")).content())
                            .contains("busy", "\"retry_after_seconds\":20");
                    assertThat(backEnd.requests()).isOne();

                    String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                            ZonedDateTime.now(ZoneOffset.UTC).plusHours(1));
                    assertThat((Long) details(call(client, status(503, date))).get("retry_after_seconds"))
                            .isBetween(3000L, 3600L);
                    assertThat(call(client, status(503, "9".repeat(30))).attempts())
                            .isOne();
                },
                "agent.tools.retry.max-delay=5s");
    }

    @Test
    void retryAfterThatIsUnreadableOrPastIsIgnored() {
        forEachClient(client -> {
            for (String value : List.of("soon", "-5", "Sun, 06 Nov 1994 08:49:37 GMT")) {
                ToolResult result = call(client, status(503, value));
                assertThat(result.attempts()).isEqualTo(3);
                assertThat(details(result)).containsOnlyKeys("reason");
            }
        });
    }

    @Test
    void shortRetryAfterIsWaitedOutOrPassedOnWhenNoAttemptIsLeft() {
        run(() -> {
            assertThat(content(call("rest", status(429, "0.01"), status(200)))).contains(BackEnd.TEXT);
            ToolResult result = call("rest", status(429, "0.01"));
            assertThat(result.attempts()).isEqualTo(3);
            assertThat(details(result)).containsEntry("retry_after_seconds", 1L);
        });
    }

    /** The ordinary pause of a millisecond would fit, so this also shows that the pause is the back end's. */
    @Test
    void retryAfterThatWouldPassTheDeadlineIsPassedOn() {
        run(
                () -> {
                    backEnd.answer(status(429, "600"));
                    ToolResult result = tools.call(
                            "rest",
                            "",
                            ToolExecutionContext.builder()
                                    .deadline(Instant.now().plusSeconds(300))
                                    .build());
                    assertThat(result.attempts()).isOne();
                    assertThat(details(result)).containsEntry("retry_after_seconds", 600L);
                },
                "agent.tools.retry.max-delay=1h");
    }

    @Test
    void brokenConnectionIsRetriedButAnUnreadableBodyIsNot() {
        forEachClient(client -> {
            for (BackEnd.Answer broken : List.of(exchange -> {}, body("{\"text\":", 50))) {
                ToolResult result = call(client, broken);
                // With exchangeToMono, a body that breaks off is a bare IOException, which could also be a file's.
                if (!client.equals("entity")) {
                    assertThat(details(result)).as(client).containsEntry("reason", "unavailable");
                }
                assertThat(result.attempts()).isEqualTo(3);
            }
            ToolResult result = call(client, body("<html>", 0));
            assertThat(failure(result, EXECUTION_ERROR)).contains("internal error");
            assertThat(result.attempts()).as(client).isOne();
        });
    }

    @Test
    void writeThatFailsIsOfUnknownEffectAndNotRetried() {
        run(() -> {
            for (int status : List.of(404, 503)) {
                ToolResult result = call("write", status(status));
                assertThat(failure(result, EXECUTION_ERROR)).contains("may still have taken effect");
                assertThat(details(result)).containsEntry("effect", "unknown").containsKey("reason");
                assertThat(backEnd.requests()).isOne();
            }
        });
    }

    private ToolResult call(String tool, BackEnd.Answer... answers) {
        backEnd.answer(answers);
        return tools.call(tool, "");
    }

    private static Map<String, Object> details(ToolResult result) {
        return result.error().orElseThrow().details();
    }

    private void forEachClient(Consumer<String> test, String... properties) {
        run(() -> CLIENTS.forEach(test), properties);
    }

    private void run(Runnable test, String... properties) {
        runner(BackEnd.class, Tools.class).withPropertyValues(properties).run(context -> {
            tools = tools(context);
            backEnd = context.getBean(BackEnd.class);
            test.run();
        });
    }

    record Note(String text) {}

    interface Notes {

        @GetExchange("/")
        Note get();
    }

    static class Tools {
        private final RestClient rest;
        private final WebClient web;

        Tools(BackEnd backEnd) {
            rest = RestClient.create(backEnd.url());
            web = WebClient.create(backEnd.url());
        }

        @AgentTool(description = "d", readOnly = true)
        public Note rest() {
            return rest.get().retrieve().body(Note.class);
        }

        @AgentTool(description = "d", readOnly = true)
        public Mono<Note> reactive() {
            return web.get().retrieve().bodyToMono(Note.class);
        }

        @AgentTool(description = "d", readOnly = true)
        public Note declared() {
            return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(rest))
                    .build()
                    .createClient(Notes.class)
                    .get();
        }

        @AgentTool(description = "d", readOnly = true)
        public Note wrapped() {
            try {
                return reactive().toFuture().join();
            } catch (CompletionException ex) {
                throw new IllegalStateException("The notes failed", ex);
            }
        }

        @AgentTool(description = "d", readOnly = true)
        public Mono<ResponseEntity<Note>> entity() {
            return web.get().exchangeToMono(response -> response.toEntity(Note.class));
        }

        @AgentTool(description = "d")
        public Note write() {
            return rest.post().retrieve().body(Note.class);
        }
    }
}
