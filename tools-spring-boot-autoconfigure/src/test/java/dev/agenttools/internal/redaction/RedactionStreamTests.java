package dev.agenttools.internal.redaction;

import static dev.agenttools.internal.redaction.Samples.MARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.agenttools.RedactionRule;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class RedactionStreamTests {

    private static final JsonMapper JSON = JsonMapper.shared();

    private static final List<String> PIECES = List.of(("password|token|DB_SECRET|Cookie|--password|Authorization|value"
                    + "|=|=|:|: |: | | |\"|\"|'|\\|\n|\n|\r\n|\t|  |,|, |;|&|[|]|{|}|(|)|<|>|</|- |://|@|/|é|😀|n|u0022"
                    + "|1234567|x7Kq2mP9|word|Bearer |name=|%3D|`|#"
                    + "|a,password\n|(a, password) VALUES (|[\"a\",\"password\"],[|<tr><th>password<tr><td>|\n--\n| is "
                    + "|kind: Secret\ndata:\n  a: |docker login -p |mysql -p|a:b@tcp(|密码|requirepass |│")
            .split("\\|", -1));

    private final Random random = new Random(4);
    private final Redactor redactor = Redactor.standard();

    @Test
    void secretIsFoundWhereverABlockEnds() throws IOException {
        List<String> samples = new ArrayList<>(Samples.secrets());
        Samples.tokens().forEach(token -> samples.add("a «" + token + "» b"));
        for (String sample : samples) {
            for (int i = 0; i < 8; i++) {
                String before = ".".repeat(Scan.BLOCK - 1 - random.nextInt(sample.length())) + "\n";
                String after = "\n" + ".".repeat(Text.AHEAD);
                String output = streamed(redactor, before + Samples.input(sample) + after);
                assertThat(output.substring(before.length(), output.length() - after.length()))
                        .isEqualTo(Samples.expected(sample));
            }
        }
    }

    @Test
    void anyChunkingGivesTheSameAsTheWholeText() throws IOException {
        Redactor custom = Redactor.builder()
                .add("test", RedactionRule.matching("x7K\\S+"))
                .add("test", RedactionRule.equalTo("word word", "é😀é"))
                .build();
        for (int i = 0; i < 20; i++) {
            String text = noise(random.nextInt(40_000));
            Redactor used = i % 4 == 0 ? custom : redactor;
            assertThat(streamed(used, text).equals(used.redact(text)))
                    .as("text %d", i)
                    .isTrue();
        }
    }

    @Test
    void jsonStaysValidAndKeepsItsOtherFields() {
        for (int i = 0; i < 20_000; i++) {
            List<Object> document = List.of(Map.of("text", noise(12)), noise(6), Map.of("secret", noise(4)), "end");
            String json = JSON.writeValueAsString(document);
            String redacted = redactor.redact(json);
            JsonNode tree = JSON.readTree(redacted);
            assertThat(tree.size()).as(json).isEqualTo(4);
            assertThat(tree.get(3).asString()).as(json).isEqualTo("end");
        }
    }

    @Test
    void secretLongerThanAnyBufferGoesWhole() throws IOException {
        String big = Samples.random(300_000);
        for (String sample : List.of(
                "{\"password\":\"«" + big + "»\",\"n\":1}",
                "{\"secret\":‹[" + "\"a\",".repeat(100_000) + "1]›,\"n\":1}",
                "password=«" + big + "»\nnext",
                "secret: «|" + "\n  line".repeat(50_000) + "»\nnext: 1",
                "<password>«" + big + "»</password>",
                "a «" + Samples.jwt() + big + "» b",
                "a Bearer «" + big + "» b",
                "a «" + Samples.pem(5_000) + "» b")) {
            assertThat(streamed(redactor, Samples.input(sample))).isEqualTo(Samples.expected(sample));
            assertThat(redactor.redact(Samples.input(sample))).isEqualTo(Samples.expected(sample));
        }
    }

    @Test
    void writerHoldsBackABoundedAmount() throws IOException {
        StringWriter out = new StringWriter();
        try (Writer writer = redactor.redacting(out)) {
            writer.write("a".repeat(1_000_000));
            assertThat(out.getBuffer().length()).isGreaterThan(950_000);
        }
    }

    @Test
    void flushReleasesNoPartOfASecretAndCloseFinishes() throws IOException {
        StringWriter out = new StringWriter();
        Writer writer = redactor.redacting(out);
        writer.write("ghp_" + Samples.random(10));
        writer.flush();
        assertThat(out.toString()).isEmpty();
        writer.write(Samples.random(26));
        writer.close();
        writer.close();
        assertThat(out).hasToString(MARK);
        assertThatIOException().isThrownBy(() -> writer.write("more"));
    }

    private String noise(int pieces) {
        StringBuilder text = new StringBuilder();
        random.ints(pieces, 0, PIECES.size()).forEach(i -> text.append(PIECES.get(i)));
        return text.toString();
    }

    private String streamed(Redactor used, String text) throws IOException {
        StringWriter out = new StringWriter();
        try (Writer writer = used.redacting(out)) {
            for (int at = 0; at < text.length(); ) {
                int length = Math.min(text.length() - at, 1 + random.nextInt(1 << random.nextInt(17)));
                if (random.nextBoolean()) {
                    writer.write(text, at, length);
                } else {
                    writer.write(text.substring(at, at + length).toCharArray());
                }
                writer.flush();
                at += length;
            }
        }
        return out.toString();
    }
}
