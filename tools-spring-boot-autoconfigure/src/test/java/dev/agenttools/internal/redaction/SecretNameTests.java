package dev.agenttools.internal.redaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.RedactionRule;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretNameTests {

    private static final String KEY = "Xk9mQ2vL" + "7pZw4Tn8Rb";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MAILER_KEY",
                "mailer.key",
                "WIFI_PASS",
                "pass_phrase",
                "passWord",
                "API_TOKEN_REPLICA",
                "licenceKey",
                "cardPin",
                "OLD_CARD_PIN"
            })
    void nameIsASecrets(String name) {
        Redactor redactor =
                Redactor.builder().add("test", RedactionRule.named("card_pin")).build();
        assertThat(redactor.redact("{\"" + name + "\":\"" + KEY + "\"}"))
                .isEqualTo("{\"" + name + "\":\"[REDACTED]\"}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"mailerKey", "CACHE_KEY", "THE_MONKEY", "boardingPass", "THE_COMPASS", "apiTokenReplica", "pin"})
    void nameIsNoSecrets(String name) {
        Redactor redactor =
                Redactor.builder().add("test", RedactionRule.named("card_pin")).build();
        String text = "{\"" + name + "\":\"" + KEY + "\"}";
        assertThat(redactor.redact(text)).isSameAs(text);
    }
}
