package dev.agenttools.internal.output;

import static dev.agenttools.internal.output.Desk.SECRET;
import static dev.agenttools.internal.output.Desk.artifactsIn;
import static dev.agenttools.internal.output.Desk.settings;
import static dev.agenttools.internal.output.Desk.use;
import static dev.agenttools.support.Fixtures.content;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolResult;
import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class JsonCutTests {

    private static final JsonMapper JSON = JsonMapper.shared();
    private static final List<Order> ORDERS =
            IntStream.range(0, 5000).mapToObj(Order::numbered).toList();

    @ParameterizedTest
    @ValueSource(strings = {"head", "tail", "both"})
    void arrayKeepsAsManyWholeItemsAsFitAndSaysWhichAreMissing(String direction) {
        String text = JSON.writeValueAsString(ORDERS);
        String indented = JSON.writerWithDefaultPrettyPrinter().writeValueAsString(ORDERS);
        use(settings("output.direction=" + direction), desk -> {
            for (Object result : List.of(
                    ORDERS,
                    text,
                    indented,
                    ORDERS.stream(),
                    new ByteArrayInputStream(("\uFEFF" + text).getBytes(UTF_8)))) {
                String shown = desk.show(result);
                List<JsonNode> items = JSON.readTree(shown).valueStream().toList();
                int note = (int) items.stream().takeWhile(JsonNode::isObject).count();
                int resumed = 5000 - (items.size() - note - 1);

                assertThat(shown.length()).isBetween(15_920, 16_000);
                assertThat(items.get(note).asString())
                        .isEqualTo(
                                "[Output truncated: %d of 5000 items omitted, indexes %d-%d.]",
                                resumed - note, note, resumed - 1);
                assertThat(orders(items.subList(0, note))).isEqualTo(ORDERS.subList(0, note));
                assertThat(orders(items.subList(note + 1, items.size()))).isEqualTo(ORDERS.subList(resumed, 5000));
                assertThat(note == 0).isEqualTo(direction.equals("tail"));
                assertThat(resumed == 5000).isEqualTo(direction.equals("head"));
            }
        });
    }

    @Test
    void objectKeepsItsSmallMembersAndSharesTheRestAmongTheLargeOnes() {
        use(settings("output.direction=head"), desk -> {
            JsonNode shown = JSON.readTree(desk.show(new Report(5000, ORDERS, ORDERS, "page-2")));

            assertThat(shown.propertyNames()).containsExactly("total", "open", "closed", "next");
            assertThat(shown.get("next").asString()).isEqualTo("page-2");
            assertThat(shown.get("open").size()).isGreaterThan(150);
            assertThat(shown.get("closed").size()).isGreaterThan(150);
        });
    }

    @Test
    void mapOfRecordsKeepsWholeRecords() {
        Map<String, Order> byId = new LinkedHashMap<>();
        ORDERS.forEach(order -> byId.put("o" + order.id(), order));
        use(settings("output.direction=head"), desk -> {
            JsonNode shown = JSON.readTree(desk.show(byId));
            int kept = shown.size() - 1;

            assertThat(shown.get("_truncated").asString())
                    .isEqualTo("[Output truncated: %d of 5000 keys omitted, from 'o%d'.]", 5000 - kept, kept);
            assertThat(orders(shown.valueStream().limit(kept).toList())).isEqualTo(ORDERS.subList(0, kept));
        });
    }

    @Test
    void longStringIsShortenedBeforeItsSiblingsAreDropped() {
        List<Order> orders = IntStream.range(0, 30)
                .mapToObj(i -> new Order(i, i % 2 == 0 ? "short" : "start " + "x ".repeat(i * 5000) + "end", List.of()))
                .toList();
        use(settings(), desk -> {
            String shown = desk.show(orders);

            assertThat(shown.length()).isBetween(15_800, 16_000);
            assertThat(orders(JSON.readTree(shown).valueStream().toList()))
                    .hasSize(30)
                    .allSatisfy(order -> assertThat(order.customer())
                            .matches(
                                    order.id() % 2 == 0
                                            ? "short"
                                            : "start [x ]+\\[Output truncated: \\d+ of \\d+ bytes omitted][x ]+end"));
        });
    }

    @Test
    void notesGiveTheOffsetsAtWhichTheArtifactGoesOn(@TempDir Path directory) {
        String digits = "0123456789 ".repeat(9000);
        use(artifactsIn(directory, "output.direction=head"), desk -> {
            ToolResult result = desk.emit(new Report(1, ORDERS, List.of(), digits));
            JsonNode shown = JSON.readTree(content(result));
            int kept = shown.get("open").size() - 1;
            String next = shown.get("next").asString();

            assertThat(readOn(desk, shown.get("open").get(kept).asString()))
                    .startsWith(JSON.writeValueAsString(ORDERS.get(kept)));
            assertThat(digits).startsWith(next.substring(0, next.indexOf('[')) + readOn(desk, next));
        });
    }

    @Test
    void lineLimitCountsTheItemsOfAStream() {
        use(
                settings("output.max-lines=3"),
                desk -> assertThat(desk.show(IntStream.range(0, 9)))
                        .isEqualTo("[0,\n\"[Output truncated: 7 of 9 items omitted, indexes 1-7.]\",\n8]"));
    }

    @Test
    void jsonThatFitsWithoutItsIndentationIsWhole() {
        use(
                settings("output.max-lines=2"),
                desk -> assertThat(desk.show("{\n  \"a\": 1.50,\n  \"b\": [ ]\n}\n"))
                        .isEqualTo("{\"a\":1.50,\"b\":[]}"));
    }

    @Test
    void endlessStreamEndsWithAWholeItemAndSaysThatReadingStopped() {
        use(settings("output.stream-cap=100KB"), desk -> {
            JsonNode shown = JSON.readTree(desk.show(Stream.generate(() -> ORDERS.get(7))));

            assertThat(shown.valueStream().filter(JsonNode::isString).map(JsonNode::asString))
                    .singleElement()
                    .asString()
                    .contains("Reading stopped at the size cap");
            assertThat(orders(shown.valueStream().filter(JsonNode::isObject).toList()))
                    .containsOnly(ORDERS.get(7));
        });
    }

    @Test
    void stringThatPassesTheCapKeepsItsStart() {
        use(settings("output.stream-cap=100KB"), desk -> {
            JsonNode shown = JSON.readTree(desk.show(Map.of("log", "first " + "x ".repeat(200_000))));

            assertThat(shown.get("log").asString()).startsWith("first x x").endsWith("bytes omitted]");
            assertThat(shown.get("_truncated").asString()).contains("Reading stopped at the size cap");
        });
    }

    @Test
    void secretIsRemovedBeforeAStringIsShortened() {
        use(settings("output.limit=300B", "output.direction=head"), desk -> {
            for (int before = 200; before < 290; before++) {
                assertThat(desk.show(List.of(" ".repeat(before) + SECRET + " ".repeat(300))))
                        .doesNotContain("ghp");
            }
        });
    }

    @Test
    void maskedValuesOfAnyTypeLeaveTheJsonValid() {
        List<Object> values = List.of(48151623, "a\"b\\", List.of(SECRET), Map.of("old", SECRET), "password=x\"y z\\");
        use(settings(), desk -> {
            for (Object value : values) {
                JsonNode shown =
                        JSON.readTree(desk.show(Collections.nCopies(3000, Map.of("password", value, "log", value))));
                assertThat(shown.toString()).contains(" of 3000 items").doesNotContain(SECRET);
            }
        });
    }

    @Test
    void hugeNumberIsNotShownAsASmallerOne() {
        use(
                settings(),
                desk -> assertThat(JSON.readTree(desk.show(List.of(BigInteger.TEN.pow(50_000))))
                                .get(0)
                                .stringValue())
                        .contains("of 50001 bytes omitted"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"[%s", "[%s,]", "[%s] and more", "[%s,01]", "[%s,\"\\x\"]", "[%s,\"\t\"]", "[%s}", "{%s}"})
    void textThatOnlyLooksLikeJsonIsCutAsText(String shape) {
        String text = shape.formatted("1,".repeat(20_000) + "1");
        use(
                settings(),
                desk -> assertThat(desk.show(text))
                        .contains("bytes omitted, 1 line in all.]\n")
                        .endsWith(text.substring(text.length() - 100)));
    }

    private static String readOn(Desk desk, String note) {
        Matcher call = Pattern.compile("id=(\\w+).*offset=(\\d+)").matcher(note);
        assertThat(call.find()).as(note).isTrue();
        return Pages.body(content(desk.read("id", call.group(1), "offset", Long.valueOf(call.group(2)))));
    }

    private static List<Order> orders(List<JsonNode> items) {
        return items.stream().map(item -> JSON.treeToValue(item, Order.class)).toList();
    }

    record Order(int id, String customer, List<Integer> lines) {

        static Order numbered(int id) {
            return new Order(id, "c" + id, List.of(id, 2, 3));
        }
    }

    record Report(int total, List<Order> open, List<Order> closed, String next) {}
}
