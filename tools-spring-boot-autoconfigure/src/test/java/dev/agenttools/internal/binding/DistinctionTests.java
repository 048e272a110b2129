package dev.agenttools.internal.binding;

import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import java.time.LocalDate;
import java.time.OffsetTime;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Parts of a value that must be neither dropped nor confused. */
class DistinctionTests {

    @Test
    void timeLosesNoDateOrOffset() {
        try (Calls calls = new Calls(EchoTools.class, Tools.class)) {
            calls.check("""
                    clock {"time":"2030-01-05 07:30"}         => refused: time
                    clock {"time":"07:30+01:00"}              => refused: offset
                    clock {"time":"12:05 am"}                 => 00:05
                    clock {"time":"1 pm"}                     => 13:00
                    clock {"time":"13:05 pm"}                 => refused: time
                    zoned {"time":"7:30 pm +01:00"}           => 19:30+01:00
                    zoned {"time":"2030-01-05 07:30 +01:00"}  => refused: time
                    day {"day":"12/11/2030"}                  => refused: day
                    day {"day":"the 5th of January 2030"}     => 2030-01-05
                    """);
        }
    }

    @Test
    void rawToolKeepsItsSchemaAndRefusesASecondObject() {
        String schema = "{\"type\": \"object\", \"properties\": {\"n\": {\"type\": \"integer\"}}}";
        try (Calls calls = new Calls()) {
            calls.raw("raw", false, schema).check("raw {\"n\":1}{\"n\":2} => refused: differing");
            assertThat(calls.registry().find("raw").orElseThrow().inputSchema()).isEqualTo(schema);
        }
    }

    @Test
    void argumentsThatDifferInAnyPartAreNotOneCachedCall() {
        List<String> different = List.of(
                "{}",
                "{\"flag\":true}",
                "{\"flag\":false}",
                "{\"ratio\":0.5}",
                "{\"ratio\":0.25}",
                "{\"ids\":[1]}",
                "{\"ids\":[2]}",
                "{\"text\":\"\\ud800\"}",
                "{\"text\":\"\\ud801\"}",
                "{\"byDay\":{\"2030-01-05\":1}}",
                "{\"byDay\":{\"2030-01-06\":1}}");
        try (Calls calls = new Calls(Tools.class)) {
            Function<String, Integer> attempts =
                    json -> calls.registry().call("cached", json, user("u")).attempts();
            assertThat(different).map(attempts).containsOnly(1);
            assertThat(different)
                    .map(json ->
                            calls.registry().call("cached", json, user("u")).content())
                    .containsOnly("ran");
            assertThat(different).map(attempts).containsOnly(0);
        }
    }

    static class Tools {
        @AgentTool(description = "d")
        public String zoned(OffsetTime time) {
            return time.toString();
        }

        @AgentTool(description = "d", readOnly = true, cacheTtl = "1h")
        public String cached(
                @Nullable Boolean flag,
                @Nullable Float ratio,
                int @Nullable [] ids,
                @Nullable String text,
                @Nullable Map<LocalDate, Integer> byDay) {
            return "ran";
        }
    }
}
