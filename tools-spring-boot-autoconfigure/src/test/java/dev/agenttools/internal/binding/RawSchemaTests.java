package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.agenttools.InvalidToolException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RawSchemaTests {

    private static final String SEARCH = """
            {"type":"object","required":["query"],"additionalProperties":false,"properties":{
              "query":{"type":"string","minLength":2},
              "pageSize":{"type":"integer","maximum":50,"default":"broken"},
              "sort":{"enum":["price","-price","created_at"]},
              "stars":{"enum":[1,2,3]},
              "since":{"type":"string","format":"date"},
              "at":{"type":"string","format":"date-time"},
              "owner":{"anyOf":[{"type":"integer"},{"type":"null"}]},
              "id":{"type":["string","integer"]},
              "lines":{"type":"array","items":{"$ref":"#/$defs/line"}}},
             "$defs":{"line":{"allOf":[{"properties":{"price":{"type":"number"}}},{"required":["price"]}]}}}""";

    @AutoClose
    private static final Calls CALLS = new Calls().raw("find", true, SEARCH).raw("edit", false, SEARCH);

    @Test
    void validArgumentsArriveUnchangedAndWithoutDefaults() {
        CALLS.check("""
                find {"query":"[1]","id":"7","owner":null,"lines":[{"price":1.50,"Extra":""}]} => {"query":"[1]","id":"7","owner":null,"lines":[{"price":1.50,"Extra":""}]}
                find {"id":12345678901234567890,"query":"ab",} => {"id":12345678901234567890,"query":"ab"}
                """);
    }

    @Test
    void argumentsAreRepairedAsATypedToolsAre() {
        CALLS.check("""
                find {Query: 1.50, page_size: '5', sort: createdAt} => {"query":"1.50","pageSize":5,"sort":"created_at"}
                find {"query":"ab","sort":"-PRICE","stars":"2","owner":"7","id":"7"} => {"query":"ab","sort":"-price","stars":2,"owner":7,"id":"7"}
                find {"query":"ab","since":"Jan 5, 2030","at":"2030-01-05 09:00 UTC"} => {"query":"ab","since":"2030-01-05","at":"2030-01-05T09:00:00Z"}
                find {"query":"ab","lines":"{'Price': '2.50'}"} => {"query":"ab","lines":[{"price":2.50}]}
                find {"query":"ab","pageSize":"None","since":"","owner":"null"} => {"query":"ab"}
                edit {"query":"ab","pageSize":null}        => {"query":"ab"}
                edit {"query":"ab","owner":""}             => refused: owner & leave the key out
                """);
    }

    @Test
    void oneResultListsEveryProblem() {
        CALLS.check("""
                find {"query":"a","pageSize":"51","sort":"name","stars":4,"size":1} => refused: query: must be at least 2 & pageSize: must have a maximum value of 50 & "-price" & [1, 2, 3] & nearest is pageSize
                find {"since":"03/04/2030","at":"2030-01-05T09:00:00","lines":[{}]} => refused: query: is required & ambiguous & offset is missing & lines[0].price: is required
                find {"query":"ab","pageSize":2.5}         => refused: pageSize & fraction
                find {"query":"ab","query":"cd"}           => refused: query & more than once
                find {"query":"ab","lines":[{"price":1e999999999}]} => refused: lines[0].price & exponent
                """);
    }

    @Test
    void keywordsOfBothDraftsAreEnforced() {
        CALLS.raw("old", false, """
                        {"$schema":"http://json-schema.org/draft-07/schema#","dependencies":{"a":["b"]},
                         "properties":{"pair":{"items":[{"type":"integer"},{"$ref":"#/definitions/t"}],"additionalItems":false}},
                         "definitions":{"t":{"type":"boolean"}}}""").raw("new", false, """
                        {"$schema":"https://json-schema.org/draft/2020-12/schema","dependentRequired":{"a":["b"]},
                         "properties":{"pair":{"type":"array","prefixItems":[{"type":"integer"},{"type":"boolean"}],"items":false},
                           "n":{"oneOf":[{"type":"integer","maximum":5},{"type":"integer","minimum":10}]}}}""").check("""
                        old {"pair":["1","true"]}          => {"pair":[1,true]}
                        new {"pair":["1","true"]}          => {"pair":[1,true]}
                        old {"a":1,"pair":[1,true,2]}      => refused: {"a":["b"]} & pair
                        new {"a":1,"pair":[1,true,2]}      => refused: 'b' & pair
                        new {"n":7}                        => refused: n: for one of the allowed forms & 5 & 10
                        """);
    }

    @Test
    void conditionsAndUnevaluatedKeysAreEnforced() {
        CALLS.raw("cond", false, """
                {"allOf":[{"properties":{"kind":{"type":"string"},"size":{"type":"integer","not":{"const":13}}}}],
                 "if":{"properties":{"kind":{"const":"box"}}},"then":{"required":["size"]},"unevaluatedProperties":false}""").check("""
                        cond {"kind":"bag"}                => {"kind":"bag"}
                        cond {"kind":"box","Size":"2"}     => {"kind":"box","size":2}
                        cond {"kind":"box"}                => refused: size: is required
                        cond {"kind":"box","size":13}      => refused: size: must not
                        cond {"kind":"bag","x":1}          => refused: x: unknown key
                        """);
    }

    @Test
    void objectThatFitsNoFormIsToldAboutTheNearest() {
        CALLS.raw("either", false, """
                {"properties":{"id":{"type":"integer"}},"anyOf":[{"required":["first","last"]},{"required":["id"]}]}""").check("""
                        either {"ID":"7"}                  => {"id":7}
                        either {}                          => refused: none of the 2 forms & id: is required
                        """);
    }

    @Test
    void keyBeyondJacksonsOwnLimitStillArrives() {
        String arguments = "{\"" + "k".repeat(60_000) + "\":1}";

        assertThat(CALLS.raw("open", false, "{}").outcome("open", arguments)).isEqualTo(arguments);
    }

    @Test
    void patternsRunInBoundedTime() {
        CALLS.raw("match", false, """
                {"properties":{"a":{"pattern":"^(.*a){12}$"},"b":{"pattern":"^(?=a)(.*a){12}$"},"c":{"pattern":"^(?!x)\\\\w$"}}}""");
        String text = "a".repeat(60) + "!";

        assertThat(CALLS.outcome("match", "{\"a\":\"" + text + "\"}")).contains("a: does not match");
        assertThat(CALLS.outcome("match", "{\"b\":\"" + text + "\"}")).contains("refused", "reasonable time");
        CALLS.check("""
                match {"c":"y"}                            => {"c":"y"}
                match {"c":"y\\n"}                         => refused: c: does not match
                """);
    }

    @Test
    void unionsWithinUnionsEndInBoundedTime() {
        CALLS.raw("nest", false, """
                {"properties":{"n":{"$ref":"#/$defs/n"}},"$defs":{"n":{"anyOf":[
                  {"type":"object","properties":{"n":{"$ref":"#/$defs/n"}},"required":["a"]},
                  {"type":"object","properties":{"n":{"$ref":"#/$defs/n"}},"required":["b"]}]}}}""");

        assertThat(CALLS.outcome("nest", "{\"n\":".repeat(50) + "{}" + "}".repeat(50)))
                .contains("refused", "too complex");
        CALLS.check("nest {\"n\":{\"b\":1,\"n\":{\"a\":1}}} => {\"n\":{\"b\":1,\"n\":{\"a\":1}}}");
    }

    @Test
    void nothingIsFetchedForARemoteReference() throws IOException {
        AtomicInteger requests = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.close();
        });
        server.start();
        try {
            String address = "http://127.0.0.1:" + server.getAddress().getPort() + "/schema";
            assertThatThrownBy(
                            () -> CALLS.raw("remote", false, "{\"properties\":{\"a\":{\"$ref\":\"" + address + "\"}}}"))
                    .isInstanceOf(InvalidToolException.class)
                    .hasMessageContaining("Nothing is fetched");
            CALLS.raw("dialect", false, "{\"$schema\":\"" + address + "\",\"required\":[\"a\"]}")
                    .check("dialect {} => refused: a: is required");
            assertThat(requests).hasValue(0);
        } finally {
            server.stop(0);
        }
    }

    @Test
    void schemaThatCannotWorkIsRefusedAtRegistration() {
        for (String schema : new String[] {
            "{",
            "[]",
            "{\"type\":\"string\"}",
            "{\"$ref\":\"#/$defs/gone\"}",
            "{\"properties\":{\"a\":{\"pattern\":\"(\"}}}"
        }) {
            assertThatThrownBy(() -> CALLS.raw("bad", false, schema), schema)
                    .isInstanceOf(InvalidToolException.class)
                    .hasMessageStartingWith("Tool 'bad': Its schema");
        }
    }
}
