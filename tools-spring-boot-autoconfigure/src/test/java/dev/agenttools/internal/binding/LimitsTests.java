package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LimitsTests {

    @AutoClose
    private static final Calls CALLS = new Calls(EchoTools.class).raw("any", false, "{}");

    @Test
    void argumentsOverFourMegabytesAreRefused() {
        String atLimit = "{\"id\":1" + " ".repeat(4 * 1024 * 1024 - 8) + "}";

        assertThat(CALLS.outcome("byId", atLimit)).isEqualTo("1");
        assertThat(CALLS.outcome("byId", atLimit + " ")).contains("limit of 4194304 bytes");
        assertThat(CALLS.outcome("any", atLimit + " ")).contains("limit of 4194304 bytes");
    }

    @Test
    void argumentsOver64LevelsAreRefused() {
        assertThat(CALLS.outcome("any", nested(64))).isEqualTo(nested(64));
        assertThat(CALLS.outcome("any", nested(64) + " done")).isEqualTo(nested(64));
        assertThat(CALLS.outcome("any", nested(65))).contains("limit of 64 levels");
        assertThat(CALLS.outcome("tags", "{\"tags\":" + "[".repeat(100_000))).contains("limit of 64 levels");
        assertThat(CALLS.outcome("tags", "{\"tags\":\"" + "[".repeat(100_000) + "\"}"))
                .contains("limit of 64 levels");
    }

    @Test
    void limitsAreSettingsAndSizeIsInUtf8() {
        try (Calls calls = new Calls(
                Calls.settings("agent.tools.arguments.max-size=60B", "agent.tools.arguments.max-depth=2"),
                EchoTools.class)) {
            assertThat(calls.outcome("note", "{\"text\":\"" + "e".repeat(40) + "\"}"))
                    .hasSize(40);
            assertThat(calls.outcome("note", "{\"text\":\"" + "é".repeat(40) + "\"}"))
                    .contains("limit of 60 bytes");
            calls.check("order {\"lines\":[{\"sku\":\"a\",\"quantity\":1}]} => refused: limit of 2 levels");
        }
    }

    @Test
    void manyProblemsGiveASmallAnswer() {
        String outcome = CALLS.outcome("order", "{\"lines\":[" + "{},".repeat(20_000) + "{}]}");

        assertThat(outcome).hasSizeLessThan(8000).contains("lines[0].sku").containsPattern("at least 39\\d{3} more");
    }

    @Test
    void longKeyIsLeftOutWhole() {
        assertThat(CALLS.outcome("ping", "{\"" + "secret".repeat(20) + "\":1}"))
                .contains("a key of 120 characters")
                .doesNotContain("secret");
    }

    @Test
    void unknownKeysAreDroppedOnlyWhereASettingSaysSo() {
        try (Calls calls = new Calls(
                Calls.settings("agent.tools.overrides.order.ignore-unknown-arguments=true"), EchoTools.class)) {
            calls.check("""
                    order {"lines":[{"SKU":"a","quantity":1,"colour":"red"}],"why":{}} => 1xa
                    byId {"id":1,"why":"so"} => refused: why
                    """);
        }
    }

    private static String nested(int levels) {
        return "{\"a\":" + "[".repeat(levels - 1) + "]".repeat(levels - 1) + "}";
    }
}
