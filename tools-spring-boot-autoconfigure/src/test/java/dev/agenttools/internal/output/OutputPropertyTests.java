package dev.agenttools.internal.output;

import static dev.agenttools.internal.output.Desk.SECRET;
import static dev.agenttools.internal.output.Desk.use;
import static dev.agenttools.support.Fixtures.content;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolResult;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random text, chunking and limits. {@code -Dseeds=1000} runs more of it. */
class OutputPropertyTests {

    private static final String[] PIECES = {
        "a",
        "word",
        " ",
        " ",
        "\n",
        "\r\n",
        "\n\n",
        "\u00e9",
        "\u65e5\u672c",
        "\ud83d\ude00",
        "\"",
        " needle ",
        "x".repeat(150),
        " " + SECRET + " "
    };
    private static final Pattern MARKER =
            Pattern.compile("\\[(?:Output truncated: |truncated |(?=\\d+ bytes cut)|(?=read_artifact))(\\d*)[^]]*]");

    @TempDir
    Path directory;

    private Random random;
    private int bytes;
    private int lines;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 18));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void outputIsWithinTheLimitsIsValidUtf8AndIsTheSameStreamedAsWhole(int seed) {
        random = new Random(seed * 7919L);
        bytes = OutputLimits.SMALLEST + random.nextInt(new int[] {1, 60, 700, 20_000, 60_000}[seed % 5]);
        lines = random.nextBoolean() ? Integer.MAX_VALUE : 1 + random.nextInt(random.nextBoolean() ? 3 : 200);
        String[] settings = {
            "output.limit=" + bytes + "B",
            "output.max-lines=" + lines,
            "output.direction=" + List.of("head", "tail", "both").get(seed % 3)
        };
        use(seed % 2 == 0 ? Desk.settings(settings) : Desk.artifactsIn(directory, settings), desk -> {
            for (int round = 0; round < 12; round++) {
                check(
                        desk,
                        text(random.nextInt(round == 0 ? 100_000 : 3 * Math.min(bytes, 20 * Math.min(lines, 999)))));
            }
            String broken = text(50_000).replace("\u00e9", "\ud83d").replace("word", "\ude00");
            assertThat(withinLimits(content(desk.emit(inPieces(broken))))).isEqualTo(withinLimits(desk.show(broken)));
        });
    }

    private void check(Desk desk, String text) {
        String redacted = text.replace(SECRET, "[REDACTED]");
        ToolResult whole = desk.emit(text);
        String shown = withinLimits(content(whole));
        ToolResult streamed = desk.emit(inPieces(text));
        assertThat(withinLimits(content(streamed))).isEqualTo(shown);
        assertThat(withinLimits(desk.show(inPieces(text.getBytes(UTF_8)).stream())))
                .isEqualTo(shown);

        if (size(redacted) <= bytes && lineCount(redacted) <= lines) {
            assertThat(shown).isEqualTo(redacted);
            assertThat(whole.artifactId()).isEmpty();
            return;
        }
        checkCut(shown, redacted);
        if (redacted.length() < 30 * bytes && lineCount(redacted) < 30L * lines) {
            streamed.artifactId().ifPresent(id -> checkArtifact(desk, id, redacted));
        }
    }

    private void checkCut(String shown, String whole) {
        Matcher marker = MARKER.matcher(shown);
        assertThat(marker.find()).as(shown).isTrue();
        String head = shown.substring(0, Math.max(0, marker.start() - 1));
        String tail = shown.substring(Math.min(shown.length(), marker.end() + 1));
        assertThat(whole).startsWith(head).endsWith(tail);
        if (!marker.group(1).isEmpty()) {
            // The line feed before the marker may be the text's own.
            assertThat(size(whole) - size(head) - size(tail) - Integer.parseInt(marker.group(1)))
                    .isBetween(0, 1);
        }
    }

    private void checkArtifact(Desk desk, String id, String whole) {
        Pages byOffset = Pages.follow(desk::read, "offset", 0, "id", id);
        Pages byLine = Pages.follow(desk::read, "start_line", 1, "id", id);
        Pages found = Pages.follow(desk::search, "offset", 0, "id", id, "pattern", "needle");
        List.of(byOffset, byLine, found).forEach(pages -> pages.contents().forEach(this::withinLimits));
        assertThat(byOffset.text()).isEqualTo(whole);
        assertThat(byLine.text()).isEqualTo(whole);

        String[] all = whole.split("\n");
        assertThat(found.rows().stream()
                        .filter(row -> row.matches("(?s)\\d+[:@].*"))
                        .map(row -> Integer.parseInt(row.split("[:@]")[0]))
                        .distinct())
                .containsExactlyElementsOf(IntStream.rangeClosed(1, all.length)
                        .filter(line -> all[line - 1].contains("needle"))
                        .boxed()
                        .toList());
    }

    /** Checks the limits and the encoding, and returns the content without its random id. */
    private String withinLimits(String content) {
        assertThat(size(content)).isLessThanOrEqualTo(bytes);
        assertThat(lineCount(content)).isLessThanOrEqualTo(lines);
        assertThat(UTF_8.newEncoder().canEncode(content)).isTrue();
        return content.replaceAll("id=[0-9a-f]{32}", "id=");
    }

    private String text(int length) {
        boolean oneLine = random.nextInt(4) == 0;
        StringBuilder text = new StringBuilder("a");
        while (text.length() < length) {
            String piece = PIECES[random.nextInt(PIECES.length)];
            text.append(oneLine && piece.endsWith("\n") ? "" : piece);
        }
        return text.toString();
    }

    private int pieceLength() {
        return 1 + random.nextInt(random.nextInt(20) == 0 ? 9000 : 5);
    }

    private Reader inPieces(String text) {
        return new FilterReader(new StringReader(text)) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                return super.read(buffer, offset, Math.min(length, pieceLength()));
            }
        };
    }

    private List<byte[]> inPieces(byte[] text) {
        List<byte[]> pieces = new ArrayList<>();
        for (int at = 0, end; at < text.length; at = end) {
            end = Math.min(text.length, at + pieceLength());
            pieces.add(Arrays.copyOfRange(text, at, end));
        }
        return pieces;
    }

    private static int size(String text) {
        return text.getBytes(UTF_8).length;
    }

    private static long lineCount(String text) {
        return text.chars().filter(c -> c == '\n').count() + (text.endsWith("\n") ? 0 : 1);
    }
}
