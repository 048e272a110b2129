package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Size;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LargeArgumentsTests {

    private static final int FOUR_MEGABYTES = 4 * 1024 * 1024;
    private static final String TOO_MANY = "too many values for the limit of 67108864 bytes of memory";
    private static final String UNIQUE = "{\"properties\":{\"v\":{\"type\":\"array\",\"uniqueItems\":true}}}";

    record Few(@Size(max = 100) List<@Min(1) Integer> v) {}

    record Many(List<@Min(1) Integer> v) {}

    record Nested(List<List<@Min(1) Integer>> v) {}

    record Counts(Map<String, @Min(1) Integer> v) {}

    record Distinct(Set<@Min(Integer.MAX_VALUE) Integer> v) {}

    record Filter(
            @Nullable String name,
            @Nullable String city,
            @ToolArg(defaultValue = "[1,2]") List<Integer> ranks) {}

    record Filters(List<Filter> v) {}

    record Anything(Object v) {}

    record Links(List<URI> v) {}

    record Groups(List<Set<Integer>> v) {}

    record Orders(List<EchoTools.Line> v) {}

    public static class Tools {

        @AgentTool(description = "Sums")
        public int sum(@Size(max = 100) List<@Min(1) Integer> v) {
            return v.size();
        }
    }

    @AutoClose
    private static final Calls CALLS = new Calls(Tools.class).raw("unique", false, UNIQUE);

    @Test
    void validatorStopsAfterAPageOfViolations() {
        String zeros = list(i -> "0", 100_000);

        assertThat(CALLS.outcome("sum", zeros))
                .contains("v: size must be between 0 and 100", "v[0]: must be greater")
                .containsPattern("at least \\d{1,3} more");
        assertThat(List.of(
                        outcome(binderOf(Few.class), zeros),
                        outcome(binderOf(Many.class), zeros),
                        outcome(binderOf(Nested.class), list(i -> "[0,0]", 100_000)),
                        outcome(binderOf(Counts.class), items("{", i -> "\"" + i + "\":0", "}", 100_000))))
                .allSatisfy(message ->
                        assertThat(message).contains("must be greater").containsPattern("at least \\d{1,3} more"));
        assertThat(outcome(binderOf(Distinct.class), list(Integer::toString, 100_000)))
                .contains("v: must be greater");
    }

    @Test
    void violationAfterManyValidItemsIsFound() {
        assertThat(outcome(binderOf(Many.class), list(i -> i == 40_000 ? "0" : "1", 100_000)))
                .endsWith("- v[40000]: must be greater than or equal to 1");
    }

    @Test
    void uniqueItemsComparesByValue() {
        CALLS.check("""
                unique {"v":[]}                                    => {"v":[]}
                unique {"v":[[1,2],[2,1],1,"1",null,"",{},[]]}     => {"v":[[1,2],[2,1],1,"1",null,"",{},[]]}
                unique {"v":[{"x":1,"y":2},{"x":2,"y":1}]}         => {"v":[{"x":1,"y":2},{"x":2,"y":1}]}
                unique {"v":[{"x":1,"y":[2]},3,{"y":[2.0],"x":1}]} => refused: v: must have only unique items
                unique {"v":[100,1e2]}                             => refused: unique
                """);
    }

    @Test
    void unevaluatedPropertiesAreFoundAmongManyItems() {
        ArgumentBinder binder = binderOf("""
                {"allOf":[{"properties":{"v":{"items":{"allOf":[{"properties":{"x":{}}}],"unevaluatedProperties":false}}}}],
                 "unevaluatedProperties":false}""");

        assertThat(outcome(binder, list(i -> "{\"x\":1}", 20_000))).isEqualTo("bound");
        assertThat(outcome(binder, list(i -> i == 2000 ? "{\"y\":1}" : "{\"x\":1}", 20_000)))
                .contains("v[2000].y");
    }

    @Test
    void interruptEndsEveryPassOverLargeArguments() {
        String ones = list(i -> "1", 20_000);
        ArgumentBinder typed = binderOf(Many.class);
        ArgumentBinder pattern = binderOf("{\"properties\":{\"v\":{\"pattern\":\"b\"}}}");
        ArgumentBinder raw = binderOf(UNIQUE);
        Object[] bound = typed.bind(ones);
        List<Runnable> passes = List.of(
                () -> typed.bind(ones),
                () -> typed.bind("Here it is: " + ones),
                () -> typed.validate(null, bound),
                () -> raw.bind(ones),
                () -> pattern.bind("{\"v\":\"" + "a".repeat(20_000) + "\"}"));

        for (Runnable pass : passes) {
            Thread.currentThread().interrupt();
            try {
                assertThatExceptionOfType(ToolException.class)
                        .isThrownBy(pass::run)
                        .matches(ex -> ex.error().code() == ToolErrorCode.CANCELLED);
                typed.validate(null, typed.bind("{\"v\":[1]}"));
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
        }
    }

    @Test
    void fourMegabytesOfAnyValuesAreBoundOrRefusedInASmallHeap() throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        LargeArgumentsTests.class.getName())
                .redirectErrorStream(true)
                .start();

        String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(child.waitFor()).as(output).isZero();
    }

    /** Runs in the small heap. */
    public static void main(String[] args) {
        ArgumentBinder raw = binderOf(UNIQUE);
        IntFunction<String> points = i -> "{\"x\":" + i % 500 + ",\"y\":" + i / 500 + "}";

        expect(raw, list(i -> "{}", FOUR_MEGABYTES), TOO_MANY);
        expect(raw, list(points, FOUR_MEGABYTES), "bound");
        expect(raw, "Here it is: " + list(i -> points.apply(i % 200_000), FOUR_MEGABYTES), "unique items");
        expect(binderOf(Filters.class), list(i -> "{}", FOUR_MEGABYTES), TOO_MANY);
        expect(binderOf(Filters.class), list(i -> "{}", FOUR_MEGABYTES / 4), TOO_MANY);
        expect(binderOf(Anything.class), list(i -> "[" + i % 500 + ",99]", FOUR_MEGABYTES * 3 / 4), "bound");
        expect(binderOf(Anything.class), "Here it is: " + list(points, FOUR_MEGABYTES), TOO_MANY);
        expect(binderOf(Links.class), list(i -> "\"a://b/c\"", FOUR_MEGABYTES), TOO_MANY);
        expect(binderOf(Groups.class), list(i -> "[1]", FOUR_MEGABYTES), TOO_MANY);
        expect(binderOf(Orders.class), list(i -> "{\"sku\":\"a\",\"quantity\":1}", FOUR_MEGABYTES), "bound");
        expect(binderOf(Many.class), list(i -> "0", FOUR_MEGABYTES), "v[0]: must be greater");
        System.exit(0);
    }

    private static void expect(ArgumentBinder binder, String json, String expected) {
        assertThat(outcome(binder, json)).as(json.substring(0, 40)).contains(expected);
    }

    /** Does all that a call can do with its arguments. */
    private static String outcome(ArgumentBinder binder, String json) {
        try {
            Object[] arguments = binder.bind(json);
            binder.validate(null, arguments);
            assertThat(binder.byName(arguments).get("v")).isNotNull();
            assertThat(binder.canonicalJson(arguments)).startsWith("{\"v\":");
            return "bound";
        } catch (ToolException refusal) {
            return refusal.getMessage();
        }
    }

    private static String list(IntFunction<String> item, int size) {
        return items("[", item, "]", size);
    }

    /** Arguments of just under the given size. */
    private static String items(String open, IntFunction<String> item, String close, int size) {
        StringBuilder json =
                new StringBuilder(size).append("{\"v\":").append(open).append(item.apply(0));
        for (int i = 1; json.length() < size - 64; i++) {
            json.append(',').append(item.apply(i));
        }
        return json.append(close).append('}').toString();
    }

    private static ArgumentBinder binderOf(Class<?> type) {
        return binderOf(ToolDefinition.builder("tool").handler(type, (arguments, context) -> ""));
    }

    private static ArgumentBinder binderOf(String schema) {
        return binderOf(ToolDefinition.builder("tool").parameters(schema).handler((arguments, context) -> ""));
    }

    private static ArgumentBinder binderOf(ToolDefinition.Builder tool) {
        return CALLS.bean(ArgumentBinders.class).forDefinition(tool.build(), new BindingRules("tool", false, false));
    }
}
