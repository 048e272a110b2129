package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A value arrives exactly, up to its limits, whether or not the call needs repair. A trailing comma makes it need it. */
class ExactValueTests {

    @AutoClose
    private final Calls calls = new Calls(EchoTools.class, Tools.class);

    @Test
    void integersReachBothEndsOfTheirRange() {
        calls.check("""
                small {"n":-128}                           => -128
                small {"n":127}                            => 127
                small {"n":-129}                           => refused: from -128 to 127
                byId {"id":"2147483648"}                   => 2147483648
                byId {"id":"-9223372036854775808"}         => -9223372036854775808
                """);
        assertThat(calls.schemaOf("small").at("/properties/n/minimum").intValue())
                .isEqualTo(-128);
    }

    @Test
    void floatingPointTakesOnlyIntegersThatItCanKeep() {
        calls.check("""
                single {"n":16777216}                      => 1.6777216E7
                single {"n":16777217}                      => refused: too long to be kept
                single {"n":"0.1"}                         => 0.1
                twice {"n":16777217}                       => 1.6777217E7
                twice {"n":9007199254740993}               => refused: too long to be kept
                """);
    }

    @Test
    void decimalsAreExactUpToTheirBounds() {
        calls.check("""
                digits {"n":1e400}                         => 1
                digits {"n":1e401}                         => refused: too large an exponent
                digits {"n":1e-401}                        => 1
                digits {"n":1e-402}                        => refused: too large an exponent
                """);
        assertThat(calls.outcome("digits", "{\"n\":" + "7".repeat(1_000) + ",}"))
                .isEqualTo("1000");
        assertThat(calls.outcome("digits", "{\"n\":" + "7".repeat(1_001) + ",}"))
                .contains("too many digits");
    }

    @Test
    void repairKeepsEscapesAndSkipsOnlyComments() {
        calls.check("""
                note {"text":"caf\\u00e9 \\u20AC",}        => café €
                note {"text":"\\u00g9",}                   => refused: four hexadecimal digits & character 14
                page {/*a*//*b*/"id":"a","size":1}         => a/1
                sum {"n":[0,10],}                          => [0, 10]
                byId {"id":1} so id: 1 it is               => 1
                """);
    }

    @Test
    void everyAbsentKeyGetsItsDefault() {
        calls.check("""
                list {}                                    => 1/20/[a, b]
                list {"size":5}                            => 1/5/[a, b]
                list {"size":null}                         => 1/20/[a, b]
                """);
    }

    @Test
    void entriesOfAMapAreRepairedOneByOne() {
        calls.check("""
                stock {"counts":{"OPEN":"2"}}              => {OPEN=2}
                stock {"counts":{"open":2}}                => {OPEN=2}
                stock {"counts":7}                         => refused: counts & an object
                order {"lines":[7]}                        => refused: an object with sku
                """);
    }

    @Test
    void narrowestKindOfAUnionTakesTheValue() {
        calls.check("""
                cell {"cell":"2030-01-05"}                 => Day[day=2030-01-05]
                cell {"cell":"soon"}                       => Label[text=soon]
                cell {"cell":2}                            => Count[count=2]
                cell {"cell":2.5}                          => Amount[amount=2.5]
                """);
    }

    @Test
    void applicationsDeserializerCannotSkipPastTheChecks() {
        calls.check("""
                entry {"entry":{"first":{"a":1,"b":[[2],{}]},"n":3}}    => Entry[first=1, n=3]
                entry {"entry":{"first":{"a":1,"b":{"c":1,"c":2}},"n":3}} => refused: more than once
                """);
    }

    sealed interface Cell {}

    record Label(@JsonValue String text) implements Cell {}

    record Day(@JsonValue LocalDate day) implements Cell {}

    record Amount(@JsonValue BigDecimal amount) implements Cell {}

    record Count(@JsonValue int count) implements Cell {}

    record Entry(@JsonDeserialize(using = FirstValue.class) Integer first, int n) {}

    static class FirstValue extends ValueDeserializer<Integer> {
        @Override
        public Integer deserialize(JsonParser parser, DeserializationContext context) {
            parser.nextValue();
            int first = parser.getIntValue();
            while (!parser.nextValue().isStructEnd()) {
                parser.skipChildren();
            }
            return first;
        }
    }

    static class Tools {

        @AgentTool(description = "Echoes")
        public byte small(byte n) {
            return n;
        }

        @AgentTool(description = "Echoes")
        public float single(float n) {
            return n;
        }

        @AgentTool(description = "Echoes")
        public double twice(double n) {
            return n;
        }

        @AgentTool(description = "Counts the digits")
        public int digits(BigDecimal n) {
            return n.precision();
        }

        @AgentTool(description = "Echoes")
        public List<Integer> sum(List<Integer> n) {
            return n;
        }

        @AgentTool(description = "Echoes")
        public String list(
                @ToolArg(defaultValue = "1") int page,
                @ToolArg(defaultValue = "20") int size,
                @ToolArg(defaultValue = "[\"a\",\"b\"]") List<String> columns) {
            return page + "/" + size + "/" + columns;
        }

        @AgentTool(description = "Echoes")
        public String stock(Map<EchoTools.Status, Integer> counts) {
            return counts.toString();
        }

        @AgentTool(description = "Echoes")
        public String cell(Cell cell) {
            return cell.toString();
        }

        @AgentTool(description = "Echoes")
        public String entry(Entry entry) {
            return entry.toString();
        }
    }
}
