package dev.agenttools.internal.redaction;

import static org.assertj.core.api.SoftAssertions.assertSoftly;

/** Checks samples, one a line, in the notation of {@link Samples}. */
final class RedactionAssertions {

    private RedactionAssertions() {}

    static void assertRedacted(String table) {
        assertRedacted(Redactor.standard(), table);
    }

    static void assertRedacted(Redactor redactor, String table) {
        assertSoftly(softly -> table.lines().forEach(line -> {
            String sample = line.replace("¶", "\n").replace("§", Samples.random(14));
            softly.assertThat(redactor.redact(Samples.input(sample))).as(line).isEqualTo(Samples.expected(sample));
        }));
    }
}
