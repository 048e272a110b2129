package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.agenttools.ToolArg;
import dev.agenttools.internal.binding.EchoTools.Folder;
import dev.agenttools.internal.binding.EchoTools.Status;
import dev.agenttools.internal.schema.Fields;
import java.math.BigDecimal;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class TypesTests {

    @AutoClose
    private static final Calls CALLS = new Calls();

    record Search(
            @ToolArg(name = "q", description = "What to find")
            String query,

            @ToolArg(defaultValue = "10") int limit,
            @ToolArg(defaultValue = "[\"new\"]") List<String> tags,
            Optional<Status> status,
            OptionalInt page,
            @Nullable LocalDate since) {}

    @Test
    void valueIsRequiredUnlessItHasADefaultOrMayBeAbsent() {
        CALLS.typed("search", Search.class).assertSchema("search", """
                {"type":"object","properties":{
                  "q":{"type":"string","description":"What to find"},
                  "limit":{"type":"integer","default":10},
                  "tags":{"type":"array","items":{"type":"string"},"default":["new"]},
                  "status":{"type":"string","enum":["OPEN","IN_PROGRESS","FINISHED"]},
                  "page":{"type":"integer"},
                  "since":{"type":"string","format":"date"}},
                 "required":["q"],"additionalProperties":false}""");
        assertThat(CALLS.schemaOf("search").get("properties").propertyNames())
                .containsExactly("q", "limit", "tags", "status", "page", "since");
        String defaults =
                "Search[query=a, limit=10, tags=[new], status=Optional.empty, page=OptionalInt.empty, since=null]";
        assertThat(CALLS.outcome("search", "{\"q\":\"a\"}")).isEqualTo(defaults);
        assertThat(CALLS.outcome("search", """
                {"q":"a","limit":null,"tags":null,"status":null,"page":null,"since":null}""")).isEqualTo(defaults);
        assertThat(CALLS.outcome("search", """
                {"q":"a","limit":0,"tags":[],"status":"OPEN","page":2,"since":"2030-01-05"}"""))
                .isEqualTo(
                        "Search[query=a, limit=0, tags=[], status=Optional[OPEN], page=OptionalInt[2], since=2030-01-05]");
    }

    record Scalars(
            @Nullable Duration duration,
            @Nullable Period period,
            @Nullable OffsetDateTime offset,
            @Nullable ZonedDateTime zoned,
            @Nullable YearMonth month,
            @Nullable Month named,
            @Nullable DayOfWeek weekday,
            @Nullable ZoneId zone,
            @Nullable UUID uuid,
            @Nullable URI uri,
            @Nullable Locale locale,
            @Nullable Character letter,
            @Nullable Byte small,
            @Nullable Float single,
            @Nullable Double real,
            @Nullable Object any,
            @Nullable JsonNode node) {
        @Override
        public String toString() {
            return Fields.of(Scalars.class).stream()
                    .map(field -> Fields.read(field, this))
                    .filter(value -> value != null)
                    .findFirst()
                    .orElseThrow()
                    .toString();
        }
    }

    @Test
    void eachScalarTypeGetsExactlyTheValueMeant() {
        CALLS.typed("s", Scalars.class).check("""
                s {"duration":"PT90M"}                     => PT1H30M
                s {"duration":"1h 30m"}                    => PT1H30M
                s {"duration":"1.5 seconds"}               => PT1.5S
                s {"duration":"P2W"}                       => PT336H
                s {"duration":30}                          => refused: duration & got a number
                s {"duration":"30"}                        => refused: duration
                s {"duration":"P1M"}                       => refused: duration
                s {"period":"1 year and 2 months"}         => P1Y2M
                s {"period":"2m"}                          => refused: period
                s {"offset":"2030-01-05T09:00:00+05:30"}   => 2030-01-05T09:00+05:30
                s {"zoned":"2030-01-05T09:00+01:00[Europe/Paris]"} => 2030-01-05T09:00+01:00[Europe/Paris]
                s {"zoned":"2030-01-05T09:00+05:00[Europe/Paris]"} => refused: another offset
                s {"month":"March 2030"}                   => 2030-03
                s {"month":"2030-03-05"}                   => refused: month
                s {"named":"march"}                        => MARCH
                s {"named":3}                              => refused: named
                s {"weekday":"Friday"}                     => FRIDAY
                s {"zone":"europe/paris"}                  => Europe/Paris
                s {"uuid":"123E4567E89B12D3A456426614174000"} => 123e4567-e89b-12d3-a456-426614174000
                s {"uuid":"1-2-3-4-5"}                     => refused: uuid
                s {"uri":" https://example.com/a "}        => https://example.com/a
                s {"uri":"None"}                           => refused: uri
                s {"locale":"de_CH"}                       => de_CH
                s {"letter":"ab"}                          => refused: one character
                s {"small":200}                            => refused: -128 to 127
                s {"single":1e39}                          => refused: single
                s {"real":0.1}                             => 0.1
                s {"real":"0.1"}                           => 0.1
                s {"real":"-0.0"}                          => -0.0
                s {"real":1e-350}                          => refused: real
                s {"real":9007199254740993}                => refused: real
                s {"any":{"a":[0.10,12345678901234567890]}} => {a=[0.10, 12345678901234567890]}
                s {"node":{"a":0.10,"b":null}}             => {"a":0.10,"b":null}
                s {"node":{"a":1,"a":2}}                   => refused: node.a
                s {"any":[1e999999999]}                    => refused: any[0]
                """);
    }

    record Page<T>(List<T> items) {}

    record Containers(
            @Nullable Map<Status, Integer> counts,
            @Nullable Map<Long, String> names,
            @Nullable Set<String> set,
            @Nullable List<@Nullable Integer> gaps,
            @Nullable Page<LocalDate> page) {}

    @Test
    void containersAndGenericsAreCheckedThroughout() {
        CALLS.typed("c", Containers.class).check("""
                c {"counts":{"open":"1"},"names":{"07":"a"}} => Containers[counts={OPEN=1}, names={7=a}, set=null, gaps=null, page=null]
                c {"set":["z","a","z"],"gaps":[1,null]}    => Containers[counts=null, names=null, set=[z, a], gaps=[1, null], page=null]
                c {"page":{"items":["5 Jan 2030"]}}        => Containers[counts=null, names=null, set=null, gaps=null, page=Page[items=[2030-01-05]]]
                c {"counts":{"LOST":1}}                    => refused: counts.LOST & "OPEN"
                c {"counts":{"OPEN":1.5}}                  => refused: counts.OPEN & fraction
                c {"names":{"1":"a","01":"b"}}             => refused: names.01 & repeats
                c {"names":{"1":null}}                     => refused: names.1 & got null
                """);
    }

    record Arrays(int[] numbers, String[] words, byte[] bytes) {
        @Override
        public String toString() {
            return numbers[0] + "/" + words[0] + "/" + bytes[1];
        }
    }

    @Test
    void arraysAreCheckedAsListsAre() {
        CALLS.typed("a", Arrays.class).check("""
                a {"numbers":"1","words":2,"bytes":"AQI="} => 1/2/2
                a {"numbers":[1.5,null],"words":[null],"bytes":"!"} => refused: numbers[0] & numbers[1] & words[0] & Base64
                """);
    }

    record Tree(Folder root, Search search) {}

    @Test
    void onlyRecursiveTypesGoUnderDefs() {
        JsonNode schema =
                CALLS.typed("tree", Tree.class).typed("folder", Folder.class).schemaOf("tree");

        assertThat(schema.get("$defs").propertyNames()).containsExactly("Folder");
        assertThat(schema.at("/properties/root/$ref").asString()).isEqualTo("#/$defs/Folder");
        assertThat(schema.at("/$defs/Folder/properties/children/items/$ref").asString())
                .isEqualTo("#/$defs/Folder");
        assertThat(CALLS.schemaOf("folder").get("type").asString()).isEqualTo("object");
        CALLS.check("folder {\"name\":\"a\",\"children\":[{\"name\":\"b\",\"children\":[]}]} => a(b())");
    }

    sealed interface Filter {}

    record Equal(String field, @ToolArg(defaultValue = "0") int value) implements Filter {}

    record Not(Filter filter) implements Filter {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Card.class, name = "card"),
        @JsonSubTypes.Type(value = Cash.class, name = "cash")
    })
    interface Payment {}

    record Card(BigDecimal amount) implements Payment {}

    record Cash() implements Payment {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.DEDUCTION)
    sealed interface Area {}

    record Circle(int radius) implements Area {}

    record Square(int side) implements Area {}

    record Choices(
            @Nullable Filter filter,
            @Nullable Payment payment,
            @Nullable Area area) {}

    @Test
    void subtypeIsNamedByItsTag() {
        CALLS.typed("h", Choices.class).check("""
                h {"filter":{"type":"Not","filter":{"type":"Equal","field":"a"}}} => Choices[filter=Not[filter=Equal[field=a, value=0]], payment=null, area=null]
                h {"payment":{"kind":"card","amount":1.50}} => Choices[filter=null, payment=Card[amount=1.50], area=null]
                h {"payment":{"amount":1.50,"Kind":"CARD"}} => Choices[filter=null, payment=Card[amount=1.50], area=null]
                h {"payment":{"kind":"cash"}}              => Choices[filter=null, payment=Cash[], area=null]
                h {"area":{"side":"2"}}                    => Choices[filter=null, payment=null, area=Square[side=2]]
                h {"payment":{"amount":1}}                 => refused: payment.kind: is required & "card", "cash"
                h {"payment":{"kind":"cheque"}}            => refused: payment.kind & "card", "cash"
                h {"payment":{"kind":"cash","amount":1}}   => refused: payment.amount: unknown key
                h {"payment":{"kind":"cash","kind":"card"}} => refused: more than once
                h {"area":{"side":2.5}}                    => refused: area
                """);
        assertThat(CALLS.schemaOf("h").at("/properties/payment/anyOf/1").toString())
                .isEqualTo("""
                {"type":"object","properties":{"kind":{"type":"string","enum":["cash"]}},"required":["kind"],"additionalProperties":false}""");
    }

    sealed interface Id {}

    record Name(@JsonValue String text) implements Id {}

    record Serial(@JsonValue long number) implements Id {}

    static final class Ticket {
        private final String text;

        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        Ticket(String key) {
            text = "key " + key;
        }

        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        Ticket(int number) {
            text = "number " + number;
        }

        @Override
        public String toString() {
            return text;
        }
    }

    record Money(@JsonValue BigDecimal amount) {}

    record Unions(
            @Nullable Id id,
            @Nullable Ticket ticket,
            @Nullable Money money) {}

    @Test
    void unionOfScalarsKeepsTheKindThatWasSent() {
        CALLS.typed("u", Unions.class).check("""
                u {"id":"12","ticket":12}                  => Unions[id=Name[text=12], ticket=number 12, money=null]
                u {"id":12,"ticket":"12",}                 => Unions[id=Serial[number=12], ticket=key 12, money=null]
                u {"money":98765432109.876543210}          => Unions[id=null, ticket=null, money=Money[amount=98765432109.876543210]]
                u {"money":5}                              => Unions[id=null, ticket=null, money=Money[amount=5]]
                u {"money":"0.10"}                         => Unions[id=null, ticket=null, money=Money[amount=0.10]]
                u {"id":true}                              => refused: id & a string, or an integer
                """);
        assertThat(CALLS.schemaOf("u").at("/properties/id").toString())
                .isEqualTo("{\"anyOf\":[{\"type\":\"string\"},{\"type\":\"integer\"}]}");
    }
}
