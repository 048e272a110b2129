package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.agenttools.ToolException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JsonParser;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonPOJOBuilder;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

class JacksonViewTests {

    @AutoClose
    private static final Calls CALLS = new Calls();

    enum Speed {
        @JsonProperty("slow-lane")
        SLOW,
        @JsonAlias("quick")
        @JsonEnumDefaultValue
        FAST,
        NONE
    }

    record Address(String city) {}

    record Shipment(
            @JsonProperty("ref") @JsonAlias("reference") @JsonPropertyDescription("The order")
            String id,

            @JsonIgnore boolean admin,
            @JsonProperty(defaultValue = "quick") Speed speed,
            @JsonFormat(pattern = "dd/MM/yyyy") @Nullable LocalDate due,
            @JsonUnwrapped(prefix = "to_") Address address) {}

    @Test
    void annotationsShapeBothSchemaAndBinding() {
        CALLS.typed("ship", Shipment.class).assertSchema("ship", """
                {"type":"object","properties":{
                  "ref":{"type":"string","description":"The order"},
                  "speed":{"type":"string","enum":["slow-lane","FAST","NONE"],"default":"FAST"},
                  "due":{"type":"string","format":"date"},
                  "to_city":{"type":"string"}},
                 "required":["ref","to_city"],"additionalProperties":false}""");
        CALLS.check("""
                ship {"ref":"a","to_city":"Oslo"} => Shipment[id=a, admin=false, speed=FAST, due=null, address=Address[city=Oslo]]
                ship {"reference":"a","toCity":"Oslo","speed":"slow","due":"03/04/2030"} => Shipment[id=a, admin=false, speed=SLOW, due=2030-04-03, address=Address[city=Oslo]]
                ship {"ref":"a","to_city":"Oslo","speed":"None"} => Shipment[id=a, admin=false, speed=NONE, due=null, address=Address[city=Oslo]]
                ship {"ref":"a","to_city":"Oslo","due":"31/02/2030"} => refused: due
                ship {"ref":"a","to_city":"Oslo","admin":true} => refused: admin: unknown key
                """);
    }

    static class Options {
        private final Map<String, Integer> extras = new TreeMap<>();
        private String name;
        private int size = 20;
        public Optional<String> note;

        public void setName(String name) {
            this.name = name;
        }

        public void setSize(int size) {
            this.size = size;
        }

        @JsonAnySetter
        void extra(String key, Integer value) {
            extras.put(key, value);
        }

        @Override
        public String toString() {
            return name + "/" + size + "/" + note + "/" + extras;
        }
    }

    @Test
    void initializerOfABeanIsItsDefault() {
        CALLS.typed("bean", Options.class).check("""
                bean {"name":"a"}                          => a/20/Optional.empty/{}
                bean {"name":"a","size":null,"x":"1"}      => a/20/Optional.empty/{x=1}
                bean {"name":"a","Size":1}                 => a/1/Optional.empty/{}
                bean {"size":1,"x":1.5}                    => refused: name: is required & x: expected an integer
                """);
    }

    @JsonDeserialize(builder = Built.Builder.class)
    record Built(String name, int size) {
        @JsonPOJOBuilder(withPrefix = "")
        static class Builder {
            private String name;
            private int size = 3;

            public Builder name(String name) {
                this.name = name;
                return this;
            }

            public Builder size(int size) {
                this.size = size;
                return this;
            }

            public Built build() {
                return new Built(name, size);
            }
        }
    }

    @Test
    void builderIsUsed() {
        CALLS.typed("built", Built.class).check("""
                built {"name":"a"}                         => Built[name=a, size=3]
                built {"size":2.5}                         => refused: name & size
                """);
    }

    static class Sum extends ValueDeserializer<Integer> {
        @Override
        public Integer deserialize(JsonParser parser, DeserializationContext context) {
            JsonNode terms = parser.readValueAsTree();
            return terms.valueStream().mapToInt(JsonNode::intValue).sum();
        }
    }

    record Range(int from, int to) {
        Range {
            if (from < 0) {
                throw new IllegalArgumentException("internal detail");
            }
            if (from > to) {
                throw new ToolException("from must not be above to");
            }
        }
    }

    record Custom(@JsonDeserialize(using = Sum.class) Integer sum, List<Range> ranges) {}

    @Test
    void applicationCodeMayReadAndRejectValues() {
        CALLS.typed("custom", Custom.class).check("""
                custom {"sum":[1,2],"ranges":[]}           => Custom[sum=3, ranges=[]]
                custom {"sum":["x"],"ranges":[]}           => refused: sum: the tool does not accept
                custom {"sum":[],"ranges":[{"from":2,"to":1}]} => refused: ranges[0]: from must not be above to
                """);
        assertThat(CALLS.outcome("custom", "{\"sum\":[],\"ranges\":[{\"from\":-1,\"to\":1}]}"))
                .contains("refused", "ranges[0]")
                .doesNotContain("internal detail");
    }

    record Booking(String guestName, int nights, Speed speed, OffsetDateTime start) {}

    @Test
    void applicationsMapperGivesTheNamesButNoLenience() {
        JsonMapper lenient = JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .enable(JsonReadFeature.values())
                .enable(DeserializationFeature.UNWRAP_SINGLE_VALUE_ARRAYS, DeserializationFeature.UNWRAP_ROOT_VALUE)
                .enable(EnumFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
                .addModule(new SimpleModule().addDeserializer(String.class, new ValueDeserializer<>() {
                    @Override
                    public String deserialize(JsonParser parser, DeserializationContext context) {
                        return parser.getString().strip();
                    }
                }))
                .build();
        try (Calls calls = new Calls(context -> context.registerBean(JsonMapper.class, () -> lenient))) {
            assertThat(calls.typed("book", Booking.class)
                            .schemaOf("book")
                            .get("properties")
                            .propertyNames())
                    .contains("guest_name");
            calls.check("""
                    book {"guest_name":" a ","nights":2,"speed":"FAST","start":"2030-01-05T09:00+02:00"} => Booking[guestName= a , nights=2, speed=FAST, start=2030-01-05T09:00+02:00]
                    book {"guest_name":"a\\d","nights":2,"speed":"FAST","start":"2030-01-05T09:00Z"} => refused: escape
                    book {"guestName":"a","nights":[2],"speed":"WARP","start":0} => refused: nights & speed & start
                    """);
        }
    }
}
