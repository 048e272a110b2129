package dev.agenttools.internal.redaction;

import static dev.agenttools.internal.redaction.RedactionAssertions.assertRedacted;

import dev.agenttools.RedactionRule;
import org.junit.jupiter.api.Test;

/** Where a credential that has no name starts and ends. */
class CredentialEdgeTests {

    @Test
    void passwordInAUrlEndsAtItsOwnHost() {
        assertRedacted("""
                https://ann:«§»@a.example|https://bob:«§»@b.example
                https://ann:«a:b»@a.example
                https://ann:«§»@a.example and bob@example.com
                https://ann:«a@/b»@a.example
                https://ann:«§»@a_b-1.example:443/bob@example.com
                https://«§§»@git.example:8443/repo
                https://ann:@a.example
                C:\\\\ann:files@home
                """);
    }

    @Test
    void keyThatWasCutOffGoesToItsLastCharacter() {
        String start = Samples.armour("BEGIN") + "¶" + Samples.random(64) + "¶";
        assertRedacted("«" + start + Samples.random(9) + "»… and more");
        assertRedacted("«" + start + Samples.random(24) + "» and more");
        assertRedacted("«" + start + Samples.random(128) + "ab» and more");
    }

    @Test
    void ownValueGoesWhereverItCannotBeAPartOfSomethingElse() {
        Redactor redactor = Redactor.builder()
                .add("test", RedactionRule.equalTo("wintertime", "73914682", "fish&amp;chips\\\\n"))
                .build();
        assertRedacted(redactor, """
                a«wintertime»s
                It is «73914682». 0.73914682 and 73914682.5 are not.
                a «fish&amp;chips\\\\n» b
                """);
    }
}
