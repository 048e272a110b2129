package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.agenttools.AgentTool;
import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolArg;
import dev.agenttools.format.ToolFormat;
import jakarta.validation.constraints.Digits;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls that a lenient reading would run with a value that nobody meant. */
class NoGuessTests {

    @Test
    void proseAndFencesLoseNoArgument() {
        try (Calls calls = new Calls(EchoTools.class, Tools.class)) {
            calls.check("""
                    purge ```json                                  => refused: cut off
                    purge {} (ownerId=5)                           => refused: goes on
                    purge {}¶<parameter name="owner_id">5</parameter> => refused: goes on
                    purge {} ownerId 5                             => refused: goes on
                    purge {"file":"None"}                          => refused: placeholder
                    purge {} is all I need                         => null/null
                    byId Sure!¶```tool_code¶{"id":1}¶```¶Note: done => 1
                    byId Arguments: {"id":1}                       => 1
                    byId <tool_call>{"id":1}</tool_call>           => 1
                    byId // the call¶{"id":1}                      => 1
                    note {text: os.getenv(HOME)}                   => refused: double quotes
                    page {id: see // this, size: 1¶, size: 2}      => refused: double quotes
                    """);
        }
    }

    @Test
    void listsAreNeitherSplitNorMerged() {
        try (Calls calls = new Calls(EchoTools.class, Tools.class)) {
            calls.check("""
                    sum {"amounts":[1,000]}                        => refused: thousands
                    open {"files":"a.txt, b.txt"}                  => refused: one item or several
                    tags {"tags":"a\\nb"}                          => refused: one item or several
                    grid {"rows":[1,2]}                            => refused: rows[0]
                    grid {"rows":["[1]",[2]]}                      => [[1], [2]]
                    order {"lines":"{'sku':'a','quantity':2},{'sku':'a','quantity':2}"} => refused: lines[0]
                    stamp {"moment":"Jan 5 2030 10:00-11:00"}      => refused: range
                    stamp {"moment":"Jan 5 2030 10:00-05:00"}      => 2030-01-05T15:00:00Z
                    """);
        }
    }

    @Test
    void rawSchemaGetsTheKeyThatWasMeantAndTheRealProblem() {
        try (Calls calls = new Calls()) {
            calls.raw("wipe", false, """
                    {"type":"object","properties":{"dryRun":{"type":"boolean"},"size":{"$ref":"#size"},
                      "pick":{"anyOf":[{"enum":["all"]},{"type":"array","items":{"type":"string"}}]},
                      "rows":{"anyOf":[{"type":"array","items":{"properties":{"maxAge":{"type":"integer"}}}},{"type":"null"}]}},
                     "$defs":{"size":{"$anchor":"size","type":"integer"}}}""").check("""
                    wipe {"dry_run":true,"other":1}                => {"dryRun":true,"other":1}
                    wipe {"rows":[{"max_age":1}]}                  => {"rows":[{"maxAge":1}]}
                    wipe {"rows":{"maxAge":2.5}}                   => refused: rows[0].maxAge
                    wipe {"pick":"al"}                             => refused: all
                    wipe {"size":"5"}                              => {"size":5}
                    """);
            assertThatExceptionOfType(InvalidToolException.class)
                    .isThrownBy(() -> calls.raw("typo", false, "{\"properties\":{\"n\":{\"type\":\"int\"}}}"))
                    .withMessageContaining("\"int\"");
        }
    }

    @Test
    void constraintWithoutAKeywordIsDescribed() {
        try (Calls calls = new Calls(Tools.class)) {
            assertThat(calls.schemaOf("charge")
                            .at("/properties/amount/description")
                            .asString())
                    .isEqualTo("In euros. At most 6 digits before the point and 2 after it.");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPENAI_CHAT         | {"choices":[{"finish_reason":"length","message":{"tool_calls":[{"function":{"name":"purge","arguments":"{}"}}]}}]}
            OPENAI_RESPONSES    | {"output":[{"type":"function_call","status":"incomplete","name":"purge","arguments":"{}"}]}
            GEMINI              | {"candidates":[{"finishReason":"MAX_TOKENS","content":{"parts":[{"functionCall":{"name":"purge"}}]}}]}
            GEMINI              | {"parts":[{"functionCall":{"name":"purge","willContinue":true}}]}
            GEMINI_INTERACTIONS | {"status":"incomplete","steps":[{"type":"function_call","name":"purge","arguments":{}}]}
            """)
    void callThatTheTokenLimitCutOffDoesNotRun(ToolFormat format, String response) {
        try (Calls calls = new Calls(Tools.class)) {
            assertThat(calls.outcome("purge", format.calls(response).get(0).arguments()))
                    .startsWith("refused")
                    .contains("cut off");
        }
    }

    static class Tools {
        @AgentTool(description = "d")
        public String purge(@Nullable Long ownerId, @Nullable Path file) {
            return ownerId + "/" + file;
        }

        @AgentTool(description = "d")
        public void sum(List<Long> amounts) {}

        @AgentTool(description = "d")
        public void open(List<Path> files) {}

        @AgentTool(description = "d")
        public String grid(List<List<Integer>> rows) {
            return rows.toString();
        }

        @AgentTool(description = "d")
        public void charge(@ToolArg(description = "In euros") @Digits(integer = 6, fraction = 2) BigDecimal amount) {}
    }
}
