package dev.agenttools.internal.output;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.internal.output.Desk.SECRET;
import static dev.agenttools.internal.output.Desk.settings;
import static dev.agenttools.internal.output.Desk.use;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.gson.JsonPrimitive;
import dev.agenttools.AgentTool;
import dev.agenttools.NotSecret;
import dev.agenttools.Secret;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolResult;
import dev.agenttools.support.Fixtures;
import java.io.StringReader;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;

class RenderingTests {

    @Test
    void cleanTextWithinTheLimitIsNotCopied() {
        String text = "\"quoted\" \u00e4\u65e5\ud83d\ude00\n".repeat(700);
        use(settings(), desk -> assertThat(desk.show(text)).isSameAs(text));
    }

    @Test
    void jsonTreeOfAnotherLibraryGivesItsJson() throws Exception {
        String json = "{\"a\":[1,2.5,\"x \\\"y\\\"\",true,null,{\"b\":{}}]}";
        List<Object> trees = List.of(
                new com.fasterxml.jackson.databind.ObjectMapper().readTree(json),
                com.google.gson.JsonParser.parseString(json),
                new org.json.JSONObject(json),
                jakarta.json.Json.createReader(new StringReader(json)).readValue());
        use(settings(), desk -> {
            for (Object tree : trees) {
                assertThat(desk.show(tree)).isEqualTo(json);
                assertThat(desk.show(Map.of("in", List.of(tree, tree))))
                        .isEqualTo("{\"in\":[" + json + "," + json + "]}");
            }
            assertThat(desk.show(List.of(
                            MissingNode.getInstance(), org.json.JSONObject.NULL, new JsonPrimitive(Double.NaN))))
                    .isEqualTo("[null,null,\"NaN\"]");
        });
    }

    @Test
    void annotationsDecideWhichPropertiesOfAResultOrAFailureAreSecret() {
        record Quote(@NotSecret String quoteToken, @Secret String answer) {}
        String token = "q7Xk2Lm9" + "Zr4Tb8Wc1Vn6";
        String shown = "{\"quoteToken\":\"" + token + "\",\"answer\":\"[REDACTED]\"}";
        use(settings(), desk -> {
            assertThat(desk.show(new Quote(token, "Rex"))).isEqualTo(shown);
            assertThat(desk.show(Collections.nCopies(5000, new Quote(token, "Rex"))))
                    .startsWith("[" + shown)
                    .endsWith(shown + "]");
            ToolError error = new ToolError(ToolErrorCode.UNAVAILABLE, "Later").with("quote", new Quote(token, "Rex"));
            ToolResult failed = desk.run(
                    () -> {
                        throw new ToolException(error);
                    },
                    Fixtures.NOBODY);
            assertThat(failed.content()).contains(shown);
        });
    }

    @Test
    void kindsOfNothingAreToldApartAndNoneIsBlank() {
        use(settings().withBean(Silent.class), desk -> {
            assertThat(content(desk.tools().call("nothing", "{}"))).isEqualTo("Done");
            assertThat(desk.show(null)).isEqualTo("null");
            assertThat(desk.show(Optional.empty())).isEqualTo("[No result]");
            assertThat(desk.show("")).isEqualTo("[Empty text]");
            assertThat(desk.show(" \n\t")).isEqualTo("[Blank text]");
            assertThat(desk.show(List.of())).isEqualTo("[]");
            assertThat(desk.show(Map.of())).isEqualTo("{}");
            assertThat(desk.show(new Acknowledged())).isEqualTo("{}");
        });
    }

    @Test
    void presentOptionalAndOtherCharacterSequencesAreText() {
        use(settings(), desk -> {
            assertThat(desk.show(Optional.of("found"))).isEqualTo("found");
            assertThat(desk.show(new StringBuilder("built"))).isEqualTo("built");
        });
    }

    @Test
    void jsonFollowsTheApplicationsMapperButIsCompactWithIsoTimes() {
        JsonMapper mapper = JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .defaultDateFormat(new SimpleDateFormat("dd/MM"))
                .enable(DateTimeFeature.WRITE_DATES_AS_TIMESTAMPS, DateTimeFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .enable(SerializationFeature.INDENT_OUTPUT)
                .build();
        Times times = new Times(Instant.EPOCH, LocalDate.of(2026, 3, 4), Duration.ofSeconds(90), new Date(0));

        use(
                settings().withBean(JsonMapper.class, () -> mapper),
                desk -> assertThat(desk.show(times))
                        .isEqualTo(
                                "{\"placed_at\":\"1970-01-01T00:00:00Z\",\"due\":\"2026-03-04\",\"took\":\"PT1M30S\","
                                        + "\"legacy\":\"1970-01-01T00:00:00.000Z\"}"));
    }

    @Test
    void resultThatCannotBeSerializedIsAnExecutionError() {
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);
        use(settings(), desk -> {
            for (Object value : List.of(
                    cycle,
                    new Broken(),
                    List.of(new WithoutGetters()),
                    Map.of("items", Flux.just(1)),
                    List.of(CompletableFuture.completedFuture(1)))) {
                assertThat(failure(desk.emit(value), EXECUTION_ERROR)).startsWith("Tool failed: internal error");
            }
        });
    }

    @Test
    void smallAndLargeObjectsAreRedacted() {
        use(settings("output.limit=1MB"), desk -> {
            assertThat(desk.show(Map.of("note", "use " + SECRET))).isEqualTo("{\"note\":\"use [REDACTED]\"}");
            String padding = "word ".repeat(20_000);
            assertThat(desk.show(List.of(padding, SECRET))).isEqualTo("[\"" + padding + "\",\"[REDACTED]\"]");
        });
    }

    @Test
    void halfOfASurrogatePairIsReplaced() {
        use(settings(), desk -> assertThat(desk.show("a\ud83d b\ude00 c\ud83d")).isEqualTo("a\ufffd b\ufffd c\ufffd"));
    }

    record Times(Instant placedAt, LocalDate due, Duration took, Date legacy) {}

    record Acknowledged() {}

    static class WithoutGetters {
        final int total = 3;
    }

    static class Broken {
        public String getValue() {
            throw new IllegalStateException("no session");
        }
    }

    static class Silent {
        @AgentTool(description = "Does nothing")
        public void nothing() {}
    }
}
