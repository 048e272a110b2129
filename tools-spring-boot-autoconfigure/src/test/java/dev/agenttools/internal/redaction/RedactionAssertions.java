package dev.agenttools.internal.redaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.util.List;

/** Checks samples, one a line, in the notation of {@link Samples}. */
final class RedactionAssertions {

    private RedactionAssertions() {}

    static void assertRedacted(String table) {
        assertRedacted(Redactor.standard(), table);
    }

    /** Checks each sample with either kind of line break, in one and two JSON strings, and in a second pass. */
    static void assertRedactedAtEachLevel(String table) {
        Redactor redactor = Redactor.standard();
        assertAll(table.lines().map(line -> () -> {
            for (String lineBreak : List.of("\n", "\r\n")) {
                String sample = line.replace("¶", lineBreak).replace("§", Samples.random(14));
                String input = Samples.input(sample);
                String expected = Samples.expected(sample);
                for (int level = 0; level < 3; level++) {
                    assertThat(redactor.redact(input)).isEqualTo(expected);
                    assertThat(redactor.redact(expected)).isEqualTo(expected);
                    input = Samples.inJson(input);
                    expected = Samples.inJson(expected);
                }
            }
        }));
    }

    static void assertRedacted(Redactor redactor, String table) {
        assertSoftly(softly -> table.lines().forEach(line -> {
            String sample = line.replace("¶", "\n").replace("§", Samples.random(14));
            softly.assertThat(redactor.redact(Samples.input(sample))).as(line).isEqualTo(Samples.expected(sample));
        }));
    }
}
