package dev.agenttools.internal.redaction;

import static dev.agenttools.internal.redaction.RedactionAssertions.assertRedacted;
import static dev.agenttools.internal.redaction.Samples.base64;
import static dev.agenttools.internal.redaction.Samples.random;

import org.junit.jupiter.api.Test;

/** A token is told from data that happens to start like one. */
class TokenLookalikeTests {

    @Test
    void shortPrefixInsideAWordCountsOnlyAtTheTokensExactLength() {
        assertRedacted("id«ghp_" + random(36) + "» id«AIza" + random(35) + "»");
        assertRedacted("idghp_" + random(35) + " idghp_" + random(37));
        assertRedacted("idAIza" + random(34) + " idAIza" + random(36));
        assertRedacted("a «ghp_" + random(30) + "» b «AIza" + random(50) + "»");
        assertRedacted("task-" + random(48));
    }

    @Test
    void prefixInTheMiddleOfBase64IsData() {
        String key = "AIza" + random(35);
        assertRedacted(random(60) + "+a/b/" + key + "/c");
        assertRedacted(random(60) + " a/b/«" + key + "»/c");
        assertRedacted("path/".repeat(13) + "«" + key + "»/c");
    }

    @Test
    void wordAfterBasicGoesOnlyIfItCouldEncodeCredentials() {
        assertRedacted("Basic «" + base64("ann:two words") + "»");
        assertRedacted("Basic «" + base64("fifteen letters") + "»");
        assertRedacted("Basic «" + base64("jürgen.müller:x") + "»");
        assertRedacted("Basic " + base64("ten letters"));
        assertRedacted("Basic " + base64("jü:x"));
        assertRedacted("Basic " + base64("a:\0b"));
        assertRedacted("Basic Win32");
    }

    @Test
    void optionIsAPasswordOnlyOnItsCommandsOwnLine() {
        assertRedacted("""
                mysql -p«§» shop
                curl -u ann:«§»
                mysql shop¶mkdir -pv a
                """);
    }
}
