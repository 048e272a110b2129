package dev.agenttools.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.RedactionRule;
import dev.agenttools.ToolRegistry;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

class RedactionDocTests {

    @Test
    void beansAddKeysAndValues() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(AgentToolsAutoConfiguration.class))
                .withUserConfiguration(Rules.class)
                .withBean(Vault.class, () -> new Vault("marmalade"))
                .withBean(Cards.class)
                .run(
                        context -> assertThat(context.getBean(ToolRegistry.class)
                                        .call("card", "{}")
                                        .content())
                                .isEqualTo(
                                        "{\"debitCardPin\":\"[REDACTED]\",\"note\":\"say [REDACTED]\",\"cardType\":\"debit\"}"));
    }

    record Vault(String signingKey) {}

    record Card(int debitCardPin, String note, String cardType) {}

    static class Cards {

        @AgentTool(description = "Show the card")
        public Card card() {
            return new Card(4711, "say marmalade", "debit");
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Rules {

        @Bean
        RedactionRule cardFields() {
            return RedactionRule.named("card_pin", "cvv");
        }

        @Bean
        RedactionRule vaultSecrets(Vault vault) {
            return RedactionRule.equalTo(vault.signingKey());
        }
    }
}
