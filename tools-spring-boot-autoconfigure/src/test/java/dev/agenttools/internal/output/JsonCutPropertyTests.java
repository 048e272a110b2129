package dev.agenttools.internal.output;

import static dev.agenttools.support.Fixtures.content;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolExecutionContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Random JSON and limits. {@code -Dseeds=1000} runs more of it. */
class JsonCutPropertyTests {

    private static final JsonMapper JSON = JsonMapper.shared();
    private static final String[] PIECES = {"a", "word ", "\\", "\"", "\n", "\u0001", "\u65e5", "\ud83d\ude00", "u"};
    private static final Pattern NOTE =
            Pattern.compile("(?s)\\[(?:Output truncated: |truncated )(\\d+) of (\\d+) (bytes|items|keys).*]");

    private Random random;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void cutJsonIsWithinTheLimitsAndAllThatItShowsIsTrue(int seed, @TempDir Path directory) {
        random = new Random(seed * 7919L);
        int bytes = OutputLimits.SMALLEST + random.nextInt(new int[] {40, 900, 3000, 30_000}[seed % 4]);
        int lines = random.nextBoolean() ? Integer.MAX_VALUE : 1 + random.nextInt(random.nextBoolean() ? 3 : 50);
        String[] settings = {
            "output.limit=" + bytes + "B",
            "output.max-lines=" + lines,
            "output.direction=" + List.of("head", "tail", "both").get(seed % 3)
        };
        ToolExecutionContext asJson =
                ToolExecutionContext.builder().attribute(Encoding.JSON).build();
        Desk.use(random.nextBoolean() ? Desk.settings(settings) : Desk.artifactsIn(directory, settings), desk -> {
            for (int round = 0; round < 20; round++) {
                JsonNode whole = value(100 + random.nextInt(bytes * 12));
                ObjectWriter writer = round % 2 == 0 ? JSON.writer() : JSON.writerWithDefaultPrettyPrinter();
                String text = (round % 3 == 0 ? writer.with(JsonWriteFeature.ESCAPE_NON_ASCII) : writer)
                        .writeValueAsString(whole);

                String shown = content(desk.run(() -> text, asJson));

                assertThat(Encoding.JSON.encode(shown)).isEqualTo(shown);
                assertThat(shown.getBytes(UTF_8).length).isLessThanOrEqualTo(bytes);
                assertThat(shown.lines().count()).isLessThanOrEqualTo(lines);
                if (bytes > 400 || !shown.matches("\\[?\"\\[(read_artifact id=\\w+|\\d+ bytes cut)]\"]?")) {
                    assertIsPartOf(JSON.readTree(shown), whole);
                }
            }
        });
    }

    private static void assertIsPartOf(JsonNode shown, JsonNode whole) {
        if (shown.equals(whole)) {
            return;
        }
        assertThat(shown.getNodeType()).isEqualTo(whole.getNodeType());
        if (shown.isString()) {
            String[] ends = NOTE.split(shown.asString(), -1);
            assertThat(ends).hasSize(2).allMatch(end -> UTF_8.newEncoder().canEncode(end));
            assertThat(whole.asString()).startsWith(ends[0]).endsWith(ends[1]);
            return;
        }
        assertThat(shown.isContainer()).isTrue();
        List<JsonNode> members = whole.valueStream().toList();
        int index = 0;
        for (JsonNode member : shown) {
            Matcher note = NOTE.matcher(member.isString() ? member.asString() : "");
            if (note.matches() && !note.group(3).equals("bytes")) {
                assertThat(Integer.parseInt(note.group(2))).isEqualTo(members.size());
                index += Integer.parseInt(note.group(1));
            } else {
                assertIsPartOf(member, members.get(index++));
            }
        }
        assertThat(index).isEqualTo(members.size());
    }

    private JsonNode value(int size) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (size < 8) {
            return random.nextBoolean() ? nodes.numberNode(random.nextInt()) : nodes.booleanNode(size % 2 == 0);
        }
        if (random.nextInt(4) == 0) {
            StringBuilder text = new StringBuilder();
            random.ints(size / 3, 0, PIECES.length).forEach(i -> text.append(PIECES[i]));
            return nodes.stringNode(text.toString());
        }
        ArrayNode array = nodes.arrayNode();
        ObjectNode object = nodes.objectNode();
        int count = random.nextInt(random.nextBoolean() ? 5 : size / 8 + 1);
        for (int i = 0; i < count; i++) {
            JsonNode member = value(random.nextInt(10) == 0 ? size / (2 + count / 5) : size / (count + 1));
            array.add(member);
            object.set(PIECES[i % PIECES.length] + i, member);
        }
        return random.nextBoolean() ? array : object;
    }
}
