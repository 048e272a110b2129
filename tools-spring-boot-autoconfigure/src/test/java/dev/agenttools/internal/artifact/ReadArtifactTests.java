package dev.agenttools.internal.artifact;

import static dev.agenttools.ToolErrorCode.INVALID_ARGUMENTS;
import static dev.agenttools.internal.output.Desk.artifactsIn;
import static dev.agenttools.internal.output.Desk.numbered;
import static dev.agenttools.internal.output.Desk.use;
import static dev.agenttools.internal.output.Pages.body;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.internal.output.Pages;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadArtifactTests {

    private static final String LONG = "\u65e5\\n ".repeat(10_000);
    private static final String JSON = "{ \"long\" : \"" + LONG + "\" ,\n\"orders\": [ {\"total\": 1.50e0 }, "
            + "{\"tags\": [\"a\", null], \"paid\":true} ], \"a/b\": {\"~\": -7}}";

    @TempDir
    Path directory;

    @Test
    void linesAreReadByNumberWithTheWayToTheNextPage() {
        use(artifactsIn(directory), desk -> {
            String id = desk.store(numbered(10_000));

            assertThat(content(desk.read("id", id, "start_line", 2, "line_count", 2)))
                    .isEqualTo("[Lines 2-3 of 10000. Bytes 7-21 of 98894. For the next page, call again with"
                            + " start_line=4.]\nline 2\nline 3\n");
            assertThat(content(desk.read("id", id, "start_line", 10_000, "offset", 0, "pointer", "")))
                    .endsWith("This is the end.]\nline 10000\n");
        });
    }

    @Test
    void offsetInsideACharacterReadsFromItsStart() {
        use(
                artifactsIn(directory),
                desk -> assertThat(content(desk.read("id", desk.store("\ud83d\ude00".repeat(5000)), "offset", 19_999)))
                        .isEqualTo("[Bytes 19996-20000 of 20000. This is the end.]\n\ud83d\ude00"));
    }

    @Test
    void pagesOfASingleFiveMegabyteLineAddUpToIt() {
        String line = "0123456 \u00e9".repeat(500_000);
        use(artifactsIn(directory), desk -> {
            Pages pages = Pages.follow(desk::read, "start_line", 1, "id", desk.store(line));
            assertThat(pages.text().equals(line)).isTrue();
        });
    }

    @Test
    void pagesKeepToTheReadingToolsOwnLimit() {
        use(artifactsIn(directory, "overrides.read_artifact.output.limit=1000B"), desk -> {
            Pages pages = Pages.follow(desk::read, "offset", 0, "id", desk.store(numbered(2000)));
            assertThat(pages.contents()).allMatch(page -> page.length() <= 1000);
            assertThat(pages.text()).isEqualTo(numbered(2000));
        });
    }

    @Test
    void pointerGivesAValueExactlyAsItWasWritten() {
        use(artifactsIn(directory), desk -> {
            String id = desk.store(JSON);

            Map.of(
                            "/orders/0/total", "1.50e0",
                            "/orders/0", "{\"total\": 1.50e0 }",
                            "/orders/1/tags", "[\"a\", null]",
                            "/orders/1/tags/0", "\"a\"",
                            "/orders/1/tags/1", "null",
                            " orders/1/paid ", "true",
                            "#/a~1b/~0", "-7")
                    .forEach((pointer, value) -> assertThat(body(content(desk.read("id", id, "pointer", pointer))))
                            .isEqualTo(value));
            assertThat(body(content(desk.read("id", desk.store("\ufeff" + JSON), "pointer", "/orders/1/tags"))))
                    .isEqualTo("[\"a\", null]");
            assertThat(Pages.follow(desk::read, "offset", 0, "id", id, "pointer", "/long")
                            .text())
                    .isEqualTo('"' + LONG + '"');
        });
    }

    @Test
    void pointerReachesAnyItemOfAStream() {
        use(artifactsIn(directory), desk -> {
            String id = desk.store(IntStream.range(0, 9000).mapToObj(i -> Map.of("n", i)));
            for (int i = 3; i < 9000; i += 97) {
                assertThat(body(content(desk.read("id", id, "pointer", "/" + i + "/n"))))
                        .isEqualTo("" + i);
            }
        });
    }

    @Test
    void badRequestIsToldWhatIsThere() {
        use(artifactsIn(directory), desk -> {
            String json = desk.store(JSON);
            String log = desk.store(numbered(10_000));

            Map.of(
                            desk.read("id", json, "pointer", "/order"), "keys include: long, orders, a/b",
                            desk.read("id", json, "pointer", "/orders/2"), "step 2 is not in an array of length 2",
                            desk.read("id", json, "pointer", "/long/0"), "neither an object nor an array",
                            desk.read("id", log, "pointer", "/a"), "not a complete JSON object or array",
                            desk.read("id", log, "offset", 98_895), "there are 98894 bytes",
                            desk.read("id", log, "offset", -1), "'offset' must be at least 0",
                            desk.read("id", log, "start_line", 10_001), "the last line is 10000",
                            desk.read("id", log, "line_count", 0), "'line_count' must be at least 1",
                            desk.read("id", log, "start_line", 5, "offset", 9), "cannot be combined")
                    .forEach((result, words) ->
                            assertThat(failure(result, INVALID_ARGUMENTS)).contains(words));
        });
    }
}
