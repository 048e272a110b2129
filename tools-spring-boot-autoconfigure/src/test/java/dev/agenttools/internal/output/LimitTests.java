package dev.agenttools.internal.output;

import static dev.agenttools.internal.output.Desk.SECRET;
import static dev.agenttools.internal.output.Desk.numbered;
import static dev.agenttools.internal.output.Desk.settings;
import static dev.agenttools.internal.output.Desk.use;
import static dev.agenttools.support.Fixtures.NOBODY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LimitTests {

    private static final String MARKER = "[Output truncated: %d of 792 bytes omitted, 100 lines in all.]";

    @Test
    void limitIsInBytesAndTextOfExactlyThatSizeIsWhole() {
        String exact = "\u65e5".repeat(32) + "\ud83d\ude00";
        use(settings("output.limit=100B"), desk -> {
            assertThat(desk.show(exact)).isEqualTo(exact);
            assertThat(desk.show(exact + "a")).contains("truncated");
        });
    }

    @Test
    void lastLineFeedStartsNoLine() {
        use(settings("output.max-lines=3"), desk -> {
            assertThat(desk.show(numbered(3))).isEqualTo(numbered(3));
            assertThat(desk.show(numbered(3) + "x")).contains("truncated");
        });
    }

    @Test
    void directionChoosesTheLinesThatAreKept() {
        use(
                settings("output.max-lines=3", "output.direction=head"),
                desk -> assertThat(desk.show(numbered(100))).isEqualTo("line 1\nline 2\n" + MARKER.formatted(778)));
        use(
                settings("output.max-lines=3", "output.direction=tail"),
                desk -> assertThat(desk.show(numbered(100)))
                        .isEqualTo(MARKER.formatted(775) + "\nline 99\nline 100\n"));
        use(
                settings("output.max-lines=3"),
                desk -> assertThat(desk.show(numbered(100)))
                        .isEqualTo("line 1\n" + MARKER.formatted(776) + "\nline 100\n"));
    }

    @Test
    void byteLimitIsUsedUpAndCutsBetweenLines() {
        use(settings(), desk -> {
            String shown = desk.show(numbered(100_000));
            assertThat(shown.length()).isBetween(15_950, 16_000);
            assertThat(shown.lines().filter(line -> !line.matches("line \\d+")))
                    .singleElement()
                    .asString()
                    .endsWith("100000 lines in all.]");
            assertThat(desk.show("short\n" + "x ".repeat(50_000) + "\nshort")).hasSizeBetween(15_950, 16_000);
        });
    }

    @Test
    void secretIsRemovedBeforeTheCutCouldSplitIt() {
        use(settings("output.limit=200B", "output.direction=head"), desk -> {
            for (int before = 100; before < 160; before++) {
                assertThat(desk.show(" ".repeat(before) + SECRET + " ".repeat(300)))
                        .doesNotContain("ghp");
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {OutputLimits.SMALLEST, 150, 2000})
    void everyMarkerOfACutIsRecognized(int limit, @TempDir Path directory) {
        List<Object> results = List.of(numbered(999), new int[9999], Map.of("text", numbered(999)));
        String setting = "output.limit=" + limit + "B";
        use(
                settings(setting),
                desk -> assertThat(results.stream().map(desk::show)).allMatch(TruncationMarker::occursIn));
        use(Desk.artifactsIn(directory, setting), desk -> {
            String id = desk.store(numbered(999));
            assertThat(results.stream().map(desk::show)).allMatch(TruncationMarker::occursIn);
            assertThat(List.of(
                            desk.read("id", id),
                            desk.read("id", id, "start_line", 2),
                            desk.search("id", id, "pattern", "line")))
                    .allMatch(page -> TruncationMarker.occursIn(page.content()));
        });
        assertThat(TruncationMarker.occursIn("[truncated] Output truncated: see [next offset] or [end], [3 matches]"))
                .isFalse();
    }

    @Test
    void failureHasItsFixedKeysFirstAndIsRedacted() {
        ToolError error = new ToolError(ToolErrorCode.UNAVAILABLE, "Bad \"key\" " + SECRET)
                .with("retry_after_seconds", 1.5)
                .with("message", "second")
                .with("sent", Map.of("values", List.of(SECRET)));
        use(settings(), desk -> {
            ToolResult result = fail(desk, error);
            assertThat(result.content())
                    .isEqualTo("{\"error\":\"unavailable\",\"message\":\"Bad \\\"key\\\" [REDACTED]\",\"tool_name\":"
                            + "\"emit\",\"retry_after_seconds\":1.5,\"sent\":{\"values\":[\"[REDACTED]\"]}}");
            assertThat(result.error().toString()).doesNotContain(SECRET);
            assertThat(desk.tools().call(SECRET, "{}").content()).doesNotContain(SECRET);
        });
    }

    @Test
    void longMessageGivesWayToADetail() {
        ToolError error = new ToolError(ToolErrorCode.UNAVAILABLE, "why ".repeat(500)).with("ticket", "T-123456");
        use(
                settings("output.limit=200B"),
                desk -> assertThat(fail(desk, error).content())
                        .hasSize(200)
                        .endsWith("...\",\"tool_name\":\"emit\",\"ticket\":\"T-123456\"}"));
    }

    @Test
    void detailThatCannotBeSerializedDoesNotCostTheFailure() {
        ToolError error = new ToolError(ToolErrorCode.UNAVAILABLE, "Down").with("cause", new Object());
        use(
                settings(),
                desk -> assertThat(fail(desk, error).content())
                        .isEqualTo("{\"error\":\"unavailable\",\"message\":\"Down\",\"tool_name\":\"emit\"}"));
    }

    @ParameterizedTest
    @ValueSource(ints = {OutputLimits.SMALLEST, 71, 100, 333})
    void failureIsValidJsonWithinAnyLimit(int limit) {
        String awkward = "\"\\\n\u0001\u65e5\ud83d\ude00\ud83d ".repeat(500);
        use(settings("output.limit=" + limit + "B", "output.max-lines=1"), desk -> {
            for (ToolErrorCode code : ToolErrorCode.values()) {
                assertValid(fail(desk, new ToolError(code, awkward).with("more", awkward)), limit);
            }
            assertValid(desk.tools().call(awkward, "{}"), limit);
        });
    }

    private static void assertValid(ToolResult result, int limit) {
        byte[] bytes = result.content().getBytes(UTF_8);
        assertThat(bytes).hasSizeLessThanOrEqualTo(limit);
        assertThat(new String(bytes, UTF_8)).isEqualTo(result.content()).hasLineCount(1);
        JsonNode json = JsonMapper.shared().readTree(bytes);
        assertThat(json.propertyNames()).startsWith("error", "message", "tool_name");
    }

    private static ToolResult fail(Desk desk, ToolError error) {
        return desk.run(
                () -> {
                    throw new ToolException(error);
                },
                NOBODY);
    }
}
