package dev.agenttools.internal.artifact;

import static dev.agenttools.ToolErrorCode.INVALID_ARGUMENTS;
import static dev.agenttools.internal.output.Desk.artifactsIn;
import static dev.agenttools.internal.output.Desk.numbered;
import static dev.agenttools.internal.output.Desk.use;
import static dev.agenttools.internal.output.Pages.body;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolConfig.Direction;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolHandler;
import dev.agenttools.internal.artifact.ArtifactTools.SearchArguments;
import dev.agenttools.internal.output.OutputLimits;
import dev.agenttools.internal.output.OutputWriter;
import dev.agenttools.internal.output.Pages;
import dev.agenttools.internal.support.Contexts;
import dev.agenttools.internal.support.Definitions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SearchArtifactTests {

    @TempDir
    Path directory;

    @Test
    void excerptOfALongLineShowsWhatWasSought() {
        use(artifactsIn(directory), desk -> {
            String id = desk.store("[2024-01-01] " + "x".repeat(50_000) + "NEEDLE" + "y".repeat(50_000));
            assertThat(content(desk.search("id", id, "pattern", "(?i).*needle.*")))
                    .contains("NEEDLE");
            assertThat(desk.read("id", id, "pointer", "/0").content()).contains("not a complete JSON");
        });
    }

    @Test
    void matchesComeWithTwoLinesOfContextThatAreShownOnce() {
        use(artifactsIn(directory), desk -> {
            String id = desk.store(numbered(3000).replace("\n", "\r\n"));

            assertThat(content(desk.search("id", id, "pattern", "(?i)^LINE (1|5|3000)$")))
                    .isEqualTo("""
                            [3 matches. This is the end.]
                            1:line 1
                            2-line 2
                            3-line 3
                            4-line 4
                            5:line 5
                            6-line 6
                            7-line 7
                            2998-line 2998
                            2999-line 2999
                            3000:line 3000""");
            assertThat(body(content(desk.search("id", id, "pattern", "e 77$", "context_lines", 0))))
                    .isEqualTo("77:line 77");
            assertThat(content(desk.search("id", id, "pattern", "absent"))).isEqualTo("[No matches]");
        });
    }

    @Test
    void pagesShowEveryMatchOnceAndWithItsContext() {
        use(artifactsIn(directory, "output.limit=1000B"), desk -> {
            Pages pages = Pages.follow(desk::search, "offset", 0, "id", desk.store(numbered(2000)), "pattern", "5$");

            assertThat(pages.contents()).hasSizeGreaterThan(10);
            assertThat(pages.rows())
                    .containsExactlyElementsOf(IntStream.rangeClosed(1, 2000)
                            .filter(i -> i % 10 >= 3 && i % 10 <= 7)
                            .mapToObj(i -> i + (i % 10 == 5 ? ":" : "-") + "line " + i)
                            .toList());
        });
    }

    @Test
    void everyMatchInAFiveMegabyteLineIsShownWithAnOffsetThatCanBeRead() {
        StringBuilder line = new StringBuilder("\u00e9 ".repeat(1_700_000));
        int needles = 0;
        for (int at = 0; at < line.length(); at += 40_000) {
            line.insert(at, "<needle" + needles++ + ">");
        }
        int count = needles;
        use(artifactsIn(directory), desk -> {
            String id = desk.store("first\n" + line + "\nlast");
            List<String> rows = Pages.follow(
                            desk::search, "offset", 0, "id", id, "pattern", "needle\\d+", "context_lines", 0)
                    .rows();

            assertThat(rows).hasSize(count);
            for (int i = 0; i < count; i++) {
                String[] parts = rows.get(i).split("[@:]");
                assertThat(parts[0]).isEqualTo("2");
                assertThat(parts[2]).contains("<needle" + i + ">");
                assertThat(body(content(desk.read("id", id, "offset", Long.valueOf(parts[1])))))
                        .startsWith(parts[2].replace("...", ""));
            }
        });
    }

    @Test
    void longLineIsSearchedAsOneWhereverItsWindowsEnd() {
        use(artifactsIn(directory), desk -> {
            for (int at : new int[] {448 * 1024 - 3, 448 * 1024, 512 * 1024 - 3}) {
                String id = desk.store(" ".repeat(at) + "needle" + " ".repeat(100_000));
                assertThat(content(desk.search("id", id, "pattern", "n?e*dle"))).startsWith("[1 match.");
            }
            String id = desk.store("a" + " ".repeat(600_000) + "a");
            assertThat(content(desk.search("id", id, "pattern", "^ | $"))).isEqualTo("[No matches]");
        });
    }

    @Test
    void searchThatIsShortOfTimeSaysWhereToGoOn() {
        ToolExecutionContext hurried = Contexts.withBudget(ToolExecutionContext.empty(), new NoTimeLeft());
        artifactsIn(directory).run(context -> {
            OutputLimits limits = new OutputLimits(1000, 100, Direction.HEAD);
            String id = context.getBean(OutputWriter.class)
                    .write(numbered(20_000), limits, hurried)
                    .artifactId();
            ToolHandler<Object> search = Definitions.handlerOf(ArtifactTools.search(context.getBean(Artifacts.class)));

            List<String> pages = new ArrayList<>();
            for (String next = "0"; !next.isEmpty(); ) {
                var arguments = new SearchArguments(id, "e 19999", 0, Long.parseLong(next));
                String page = ((Page) search.handle(arguments, hurried)).read(1000, 100, hurried);
                pages.add(page);
                next = page.replaceAll("(?s).*offset=(\\d+).*|.*", "$1");
            }

            assertThat(pages).hasSize(4).last().isEqualTo("[1 match. This is the end.]\n19999:line 19999");
            assertThat(pages.get(0)).startsWith("[No matches on this page. For the next page");
        });
    }

    @Test
    void emptyLinesAndEmptyMatchesAreFound() {
        use(artifactsIn(directory, "output.max-lines=3"), desk -> {
            String id = desk.store("\na\n\n\n\u65e5\n");
            assertThat(Pages.follow(desk::search, "offset", 0, "id", id, "pattern", "^$", "context_lines", 0)
                            .rows())
                    .containsExactly("1:", "3:", "4:");
            assertThat(Pages.follow(desk::search, "offset", 0, "id", id, "pattern", "$", "context_lines", 0)
                            .rows())
                    .containsExactly("1:", "2:a", "3:", "4:", "5:\u65e5");
        });
    }

    @Test
    void patternThatBacktrackingWouldNeverFinishIsAnswered() {
        use(
                artifactsIn(directory),
                desk -> assertThat(
                                content(desk.search("id", desk.store("a".repeat(20_000) + "!"), "pattern", "^(a+)+$")))
                        .isEqualTo("[No matches]"));
    }

    @Test
    void patternThatIsInvalidOrWouldNeverCompileIsRefusedWithTheReason() {
        use(artifactsIn(directory), desk -> {
            String id = desk.store(numbered(3000));

            assertThat(failure(desk.search("id", id, "pattern", "main("), INVALID_ARGUMENTS))
                    .contains("missing closing )", "backslash");
            for (String pattern : List.of(
                    "((a{999}){999}){999}",
                    "(a{99}[)(]){1,99}",
                    "(a{99})(?i){99}",
                    "(a{99})\\Q\\E{99,}",
                    "a".repeat(1001))) {
                assertThat(failure(desk.search("id", id, "pattern", pattern), INVALID_ARGUMENTS))
                        .contains("too large");
            }
            for (String pattern : List.of("(?i)\u1c80", "(?i)\\x{1C88}", "(?si:[\\x{100}-\\x{2000}])")) {
                assertThat(failure(desk.search("id", id, "pattern", pattern), INVALID_ARGUMENTS))
                        .contains("Leave out (?i)");
            }
            for (String pattern : List.of(
                    "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
                    "a.{0,999}b", "(?i)to-\u65e5[\u3041-\u3096]", "\\x{9999}")) {
                assertThat(content(desk.search("id", id, "pattern", pattern))).isEqualTo("[No matches]");
            }
        });
    }

    private static final class NoTimeLeft implements ToolExecutionContext.Budget {

        @Override
        public boolean isCancelled() {
            return false;
        }

        @Override
        public Optional<Duration> remaining() {
            return Optional.of(Duration.ZERO);
        }
    }
}
