package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.media.Schema.AccessMode;
import io.swagger.v3.oas.annotations.media.Schema.RequiredMode;
import jakarta.validation.constraints.Max;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonPOJOBuilder;

/** Declarations that were written for Swagger, Lombok or Jackson, and not for this library. */
class DeclarationStylesTests {

    @Schema(description = "A discount")
    record Discount(
            @Schema(accessMode = AccessMode.READ_ONLY) Long id,

            @Schema(description = "Per cent", minimum = "0", exclusiveMinimum = true, maximum = "100")
            int percent,

            @Schema(requiredMode = RequiredMode.NOT_REQUIRED, pattern = "^[A-Z]+$", maxLength = 4)
            String code,

            @Schema(requiredMode = RequiredMode.NOT_REQUIRED)
            boolean stackable,

            @Schema(
                    allowableValues = {"web", "shop"},
                    defaultValue = "web")
            String channel,

            @Schema(nullable = true, defaultValue = "today") LocalDate from) {}

    record Page(
            @ToolArg(defaultValue = "20") @Max(50) int size,
            @Nullable String after) {}

    public static class Tools {

        @AgentTool(description = "Discounts")
        public String discount(Discount discount) {
            return discount.toString();
        }

        @AgentTool(description = "Rates")
        public String rate(
                @Parameter(description = "Stars", schema = @Schema(maximum = "5")) @Max(9) int stars,
                @ArraySchema(maxItems = 2, uniqueItems = true, schema = @Schema(minLength = 2)) @Nullable
                        List<String> tags,
                @Schema(requiredMode = RequiredMode.REQUIRED) @Nullable String by) {
            return stars + "/" + tags + "/" + by;
        }

        @AgentTool(description = "Lists", readOnly = true, cacheTtl = "1m")
        public String list(@JsonUnwrapped Page page, String query) {
            return query + "/" + page;
        }
    }

    /** As Lombok writes it for {@code @Data @NoArgsConstructor @AllArgsConstructor}. */
    public static class Search {
        private String query;
        private int size = 20;
        private boolean isExact = true;
        private List<String> sort = new ArrayList<>();

        public Search() {}

        public Search(String query, int size, boolean isExact, List<String> sort) {
            this.query = query;
            this.size = size;
            this.isExact = isExact;
            this.sort = sort;
        }

        public void setQuery(String query) {
            this.query = query;
        }

        public void setSize(int size) {
            this.size = size;
        }

        public void setExact(boolean isExact) {
            this.isExact = isExact;
        }

        public void setSort(List<String> sort) {
            this.sort = sort;
        }

        @Override
        public String toString() {
            sort.add("id");
            return query + "/" + size + "/" + isExact + "/" + sort;
        }
    }

    /** As Lombok writes it for {@code @Data} with final fields. */
    public static class Lookup {
        private final String query;
        private final @Nullable Integer shop;
        private int size = 20;

        public Lookup(String query, @Nullable Integer shop) {
            this.shop = shop;
            this.query = Objects.requireNonNull(query);
        }

        public void setSize(int size) {
            this.size = size;
        }

        @Override
        public String toString() {
            return query + "/" + size + (shop == null ? "" : "@" + shop);
        }
    }

    /** As Lombok writes it for {@code @Builder @Jacksonized}, with a {@code @Builder.Default} and a {@code @Singular}. */
    @JsonDeserialize(builder = Built.Builder.class)
    record Built(String query, int size, List<String> tags) {

        @JsonPOJOBuilder(withPrefix = "")
        public static class Builder {
            private String query;
            private int size$value;
            private boolean size$set;
            private ArrayList<String> tags;

            public Builder query(String query) {
                this.query = query;
                return this;
            }

            public Builder size(int size) {
                size$value = size;
                size$set = true;
                return this;
            }

            public Builder tag(String tag) {
                return tags(List.of(tag));
            }

            public Builder tags(Collection<? extends String> more) {
                tags = new ArrayList<>(more);
                return this;
            }

            public Builder clearTags() {
                tags = null;
                return this;
            }

            public Built build() {
                return new Built(query, size$set ? size$value : 20, tags == null ? List.of() : tags);
            }
        }
    }

    @AutoClose
    private static final Calls CALLS = new Calls(Tools.class)
            .typed("search", Search.class)
            .typed("lookup", Lookup.class)
            .typed("built", Built.class);

    @Test
    void swaggerAnnotationsArePublished() {
        CALLS.assertSchema("discount", """
                {"type":"object","properties":{"discount":{"type":"object","description":"A discount","properties":{
                  "percent":{"type":"integer","description":"Per cent","exclusiveMinimum":0,"maximum":100},
                  "code":{"type":"string","maxLength":4,"pattern":"^[A-Z]+$"},
                  "stackable":{"type":"boolean","default":false},
                  "channel":{"type":"string","enum":["web","shop"],"default":"web"},
                  "from":{"type":"string","format":"date"}},
                  "required":["percent"],"additionalProperties":false}},
                 "required":["discount"],"additionalProperties":false}""");
        CALLS.assertSchema("rate", """
                {"type":"object","properties":{
                  "stars":{"type":"integer","description":"Stars","maximum":5},
                  "tags":{"type":"array","items":{"type":"string","minLength":2},"maxItems":2,"uniqueItems":true},
                  "by":{"type":"string"}},
                 "required":["stars","by"],"additionalProperties":false}""");
    }

    @Test
    void swaggerBoundsAreEnforced() {
        CALLS.check("""
                discount {"discount":{"percent":100}}                    => Discount[id=null, percent=100, code=null, stackable=false, channel=web, from=null]
                discount {"discount":{"percent":"5","channel":"SHOP","code":null}} => Discount[id=null, percent=5, code=null, stackable=false, channel=shop, from=null]
                discount {"discount":{"percent":150}}                    => refused: discount.percent: must have a maximum value of 100
                discount {"discount":{"percent":"0","code":"toolong"}}   => refused: discount.percent & discount.code: must be at most 4 & pattern
                discount {"discount":{"percent":1,"channel":"fax"}}      => refused: discount.channel: expected one of
                discount {"discount":{"percent":1,"id":7}}               => refused: discount.id: unknown key
                rate {"stars":5,"tags":["ab","cd"],"by":"x"}             => 5/[ab, cd]/x
                rate {"stars":6,"tags":["ab","ab"],"by":null}            => refused: stars: must have a maximum & tags: must have only unique & by: expected a string
                rate {"stars":1,"tags":["a"],"by":"x"}                   => refused: tags[0]: must be at least 2
                """);
    }

    @Test
    void initializersHoldWhateverConstructorsTheClassHas() {
        CALLS.check("""
                search {"query":"a"}                             => a/20/true/[id]
                search {"query":"a","size":null}                 => a/20/true/[id]
                search {"query":"a","size":0,"exact":false}      => a/0/false/[id]
                search {"query":"a","isExact":false,"sort":"x"}  => a/20/false/[x, id]
                search {}                                        => refused: query: is required
                lookup {"query":"a"}                             => a/20
                lookup {"size":1}                                => refused: query: is required
                built {"query":"a"}                              => Built[query=a, size=20, tags=[]]
                built {"query":"a","size":0,"tags":["b"]}        => Built[query=a, size=0, tags=[b]]
                """);
        assertThat(CALLS.schemaOf("search").get("properties").propertyNames())
                .containsExactly("query", "size", "exact", "sort");
        assertThat(CALLS.schemaOf("built").get("properties").propertyNames()).containsExactly("query", "size", "tags");
    }

    @Test
    void unwrappedParameterGivesItsPropertiesAsArguments() {
        assertThat(CALLS.schemaOf("list").get("properties").propertyNames()).containsExactly("size", "after", "query");
        CALLS.check("""
                list {"query":"a"}                        => a/Page[size=20, after=null]
                list {"query":"b"}                        => b/Page[size=20, after=null]
                list {"after":"x","query":"a","size":5}   => a/Page[size=5, after=x]
                list {"query":"a","Size":"6"}             => a/Page[size=6, after=null]
                list {"query":"a","size":51}              => refused: - size: must be less
                """);
    }

    public static class Prefixed {

        @AgentTool(description = "Lists")
        public void list(@JsonUnwrapped(prefix = "p") Page page) {}
    }

    @Test
    void unwrappingThatCannotBeDoneStopsStartUp() {
        assertThatThrownBy(() -> new Calls(Prefixed.class)).hasMessageContaining("takes no prefix");
    }

    @Test
    void argumentsInTheEnvelopeOfACallAreUnwrapped() {
        CALLS.raw("open", false, "{\"properties\":{\"city\":{}}}")
                .raw("any", false, "{}")
                .raw("exec", false, "{\"properties\":{\"arguments\":{},\"city\":{}}}")
                .check("""
                        lookup {"arguments":{"query":"a"}}                    => a/20
                        lookup {"arguments":"{\\"query\\":\\"a\\"}"}          => a/20
                        lookup {"name":"lookup","parameters":{"query":"a"}}   => a/20
                        lookup {"name":"other","arguments":{"query":"a"}}     => refused: name: unknown key
                        lookup {"arguments":{"query":"a"},"size":1}           => refused: arguments: unknown key
                        lookup {"parameters":{"query":"a"}}                   => refused: parameters: unknown key
                        open {"arguments":{"city":"Oslo"}}                    => {"city":"Oslo"}
                        any {"arguments":{"city":"Oslo"}}                     => {"arguments":{"city":"Oslo"}}
                        exec {"arguments":{"city":"Oslo"}}                    => {"arguments":{"city":"Oslo"}}
                        """);
    }

    @ParameterizedTest
    @CsvSource({
        "^\\p{Letter}+$, Åsa, a1",
        "^\\P{Decimal_Number}$, x, ٣",
        "^\\p{General_Category=Uppercase_Letter}$, É, é",
        "^\\p{Script=Greek}$, λ, l",
        "^(?=.)[\\p{sc=Grek}\\p{Number}]+$, λ1, l",
        "^\\p{Alphabetic}\\p{White_Space}x$, é x, 1 x",
        "^\\u{1F600}$, 😀, u",
        "^\\\\p\\{Letter}$, \\p{Letter}, \\p{L}"
    })
    void rawPatternTakesEcmaScriptsUnicodeEscapes(String pattern, String fits, String breaks) {
        String tool = "pattern" + CALLS.registry().tools().size();
        CALLS.raw(
                tool,
                false,
                Calls.JSON.writeValueAsString(Map.of("properties", Map.of("v", Map.of("pattern", pattern)))));

        assertThat(CALLS.outcome(tool, Calls.JSON.writeValueAsString(Map.of("v", fits))))
                .startsWith("{");
        assertThat(CALLS.outcome(tool, Calls.JSON.writeValueAsString(Map.of("v", breaks))))
                .startsWith("refused: ");
    }
}
