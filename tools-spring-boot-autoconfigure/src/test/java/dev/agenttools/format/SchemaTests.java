package dev.agenttools.format;

import static dev.agenttools.format.Providers.JSON;
import static dev.agenttools.format.ToolFormat.ANTHROPIC;
import static dev.agenttools.format.ToolFormat.ANTHROPIC_STRICT;
import static dev.agenttools.format.ToolFormat.GEMINI;
import static dev.agenttools.format.ToolFormat.OPENAI_CHAT;
import static dev.agenttools.format.ToolFormat.OPENAI_CHAT_STRICT;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolDefinition;
import dev.agenttools.format.Providers.Definition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Schemas are written with ' for ". */
class SchemaTests {

    private static final String CONSTRAINED = """
            {'type':'object','required':['id'],'properties':{
              'id':{'type':'string','description':'The id','minLength':2,'pattern':'^[a-z]+$'},
              'most':{'type':'integer','maximum':9007199254740993,'default':10},
              'link':{'type':'string','format':'uri','pattern':'^(?!ftp)'},
              'tags':{'type':'array','items':{'enum':['a','b']},'minItems':2,'uniqueItems':true}}}""";

    @Test
    void openAiStrictRequiresEverythingAndTellsOfWhatItCannotCarry() {
        assertThat(strict(OPENAI_CHAT_STRICT, CONSTRAINED)).isEqualTo(json("""
                {'type':'object','required':['id','most','link','tags'],'additionalProperties':false,'properties':{
                  'id':{'type':'string','description':'The id (minLength: 2)','pattern':'^[a-z]+$'},
                  'most':{'type':['integer','null'],'maximum':9007199254740993,'description':'(default: 10)'},
                  'link':{'type':['string','null'],'description':'(format: \\'uri\\', pattern: \\'^(?!ftp)\\')'},
                  'tags':{'type':['array','null'],'items':{'type':'string','enum':['a','b']},'minItems':2,
                    'description':'(uniqueItems: true)'}}}"""));
    }

    @Test
    void anthropicStrictKeepsOptionalValuesAndTellsOfBounds() {
        assertThat(strict(ANTHROPIC_STRICT, CONSTRAINED)).isEqualTo(json("""
                {'type':'object','required':['id'],'additionalProperties':false,'properties':{
                  'id':{'type':'string','description':'The id (minLength: 2)','pattern':'^[a-z]+$'},
                  'most':{'type':'integer','default':10,'description':'(maximum: 9007199254740993)'},
                  'link':{'type':'string','format':'uri','description':'(pattern: \\'^(?!ftp)\\')'},
                  'tags':{'type':'array','items':{'type':'string','enum':['a','b']},
                    'description':'(minItems: 2, uniqueItems: true)'}}}"""));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*_STRICT")
    void plainFormatsSendTheSchemaAsItIs(ToolFormat format) {
        assertThat(export(format, CONSTRAINED).get(0).schema()).isEqualTo(json(CONSTRAINED));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "true",
                "{'type':'object'}",
                "{'type':'object','additionalProperties':{'type':'string'}}",
                "{'type':'object','properties':{'a':{'type':'string'}},'additionalProperties':true}",
                "{'type':'object','properties':{'a':{'type':'string'}},'required':['b']}",
                "{'type':'array'}",
                "{'type':'array','prefixItems':[{'type':'string'}],'items':{'type':'integer'}}",
                "{'enum':[[1],'a']}",
                "{'allOf':[{'properties':{'a':{'type':'string'}}},{'properties':{'b':{'type':'string'}}}]}"
            })
    void schemaThatStrictModesCannotExpressGoesOutNonStrict(String property) {
        for (ToolFormat format : List.of(OPENAI_CHAT_STRICT, ANTHROPIC_STRICT)) {
            Definition exported = export(format, with(property)).get(0);
            assertThat(exported.strict()).isFalse();
            assertThat(exported.schema().at("/properties/p").propertyNames())
                    .containsAll(json(property).propertyNames());
        }
    }

    @Test
    void modelIsNotForcedToSendANullThatMeansSomething() {
        String clearable = "{'description':'Null clears it','type':['string','null']}";
        String viaReference = "{'$defs':{'n':" + clearable + "},'properties':{'p':{'$ref':'#/$defs/n'}}}";

        assertThat(export(
                        OPENAI_CHAT_STRICT,
                        with(clearable),
                        viaReference,
                        with("{'type':['string','null'],'default':null}")))
                .map(Definition::strict)
                .containsExactly(false, false, true);
    }

    @Test
    void unionsBecomeAnyOfWithNothingBesideIt() {
        String union = with("{'type':'object','oneOf':[{'properties':{'kind':{'const':'a'}},'required':['kind']},"
                + "{'properties':{'n':{'type':['string','integer']}},'required':['n']}]}");

        assertThat(strict(ANTHROPIC_STRICT, union).at("/properties/p")).isEqualTo(json("""
                {'anyOf':[
                  {'type':'object','properties':{'kind':{'type':'string','enum':['a']}},
                   'required':['kind'],'additionalProperties':false},
                  {'type':'object','properties':{'n':{'anyOf':[{'type':'string'},{'type':'integer'}]}},
                   'required':['n'],'additionalProperties':false}]}"""));
    }

    @Test
    void recursionIsStrictOnlyForOpenAiAndOtherReferencesForBoth() {
        String shared = """
                {'$schema':'http://json-schema.org/draft-07/schema#','$ref':'#/definitions/Args','definitions':{
                  'Args':{'type':'object','properties':{'p':{'allOf':[{'$ref':'#/definitions/Node'}],'description':'Top'}}},
                  'Node':{'type':'object','properties':{'next':{'type':'string'}}}}}""";
        String recursive = shared.replace("{'type':'string'}", "{'$ref':'#/definitions/Node'}");

        assertThat(export(ANTHROPIC_STRICT, shared, recursive))
                .map(Definition::strict)
                .containsExactly(true, false);
        assertThat(strict(OPENAI_CHAT_STRICT, recursive).at("/$defs/Node/properties/next"))
                .isEqualTo(json("{'anyOf':[{'$ref':'#/$defs/Node'},{'type':'null'}]}"));
    }

    @ParameterizedTest
    @EnumSource
    void combinatorAtTheRootBecomesPropertiesAndWords(ToolFormat format) {
        Definition exported = export(format, """
                {'type':'object','oneOf':[
                  {'properties':{'by':{'const':'id'},'id':{'type':'string'}},'required':['by','id']},
                  {'properties':{'by':{'const':'name'},'name':{'$ref':'#/oneOf/0/properties/id'}},'required':['by']}]}
                """).get(0);

        assertThat(exported.strict()).isFalse();
        assertThat(exported.schema().get("properties").propertyNames()).containsExactly("by", "id", "name");
        assertThat(exported.schema().at("/properties/by"))
                .isEqualTo(json("{'anyOf':[{'const':'id'},{'const':'name'}]}"));
        assertThat(exported.schema().get("required")).isEqualTo(json("['by']"));
        assertThat(exported.schema().get("description").asString()).startsWith("(oneOf: [");
    }

    @Test
    void anthropicsLimitsHoldForTheRequestAndALaterToolThatFitsIsStillStrict() {
        assertThat(export(
                        ANTHROPIC_STRICT,
                        Collections.nCopies(22, "{'properties':{}}").toArray(String[]::new)))
                .filteredOn(Definition::strict)
                .hasSize(20);
        String text = "{'type':'string'}";
        assertThat(export(ANTHROPIC_STRICT, many(20, text), many(5, text), many(4, text), many(1, text)))
                .map(Definition::strict)
                .containsExactly(true, false, true, false);
        String union = "{'type':['string','null']}";
        assertThat(export(ANTHROPIC_STRICT, many(17, union), many(16, union), many(1, union)))
                .map(Definition::strict)
                .containsExactly(false, true, false);
    }

    @Test
    void schemaOverOpenAisLimitsGoesOutNonStrict() {
        String deep = "{'type':'string'}";
        for (int i = 0; i < 11; i++) {
            deep = with(deep);
        }
        String values = IntStream.range(0, 1001).boxed().toList().toString();

        assertThat(export(OPENAI_CHAT_STRICT, deep, with("{'enum':" + values + "}")))
                .noneMatch(Definition::strict);
    }

    @Test
    void whatWouldFailAProvidersWholeRequestIsMended() {
        String schema = """
                {'$schema':'http://json-schema.org/draft-07/schema#','definitions':{'s':{'type':'string'}},'properties':{
                  '$top':{'type':'integer'},'list':{'type':'array'},'pair':{'items':[{'type':'string'}]},
                  'text':{'$ref':'#/definitions/s','maxLength':3}}}""";

        assertThat(export(OPENAI_CHAT, schema).get(0).schema().at("/properties/list/items"))
                .isEqualTo(json("{}"));
        JsonNode anthropic = export(ANTHROPIC, schema).get(0).schema();
        assertThat(anthropic.get("properties").propertyNames()).containsExactly("list", "pair", "text");
        assertThat(anthropic.get("description").asString()).contains("$top");
        assertThat(anthropic.at("/properties/pair")).isEqualTo(json("{'prefixItems':[{'type':'string'}]}"));
        assertThat(export(GEMINI, schema).get(0).schema().at("/properties/text"))
                .isEqualTo(json("{'$ref':'#/definitions/s','description':'(maxLength: 3)'}"));
    }

    private static String with(String property) {
        return many(1, property);
    }

    private static String many(int count, String property) {
        return IntStream.range(0, count)
                .mapToObj(i -> "'p" + (i == 0 ? "" : i) + "':" + property)
                .collect(Collectors.joining(",", "{'type':'object','properties':{", "}}"));
    }

    private static JsonNode json(String text) {
        return JSON.readTree(text.replace('\'', '"'));
    }

    private static JsonNode strict(ToolFormat format, String schema) {
        Definition exported = export(format, schema).get(0);
        assertThat(exported.strict()).isTrue();
        return exported.schema();
    }

    private static List<Definition> export(ToolFormat format, String... schemas) {
        List<Definition> exported = new ArrayList<>();
        runner().run(context -> {
            for (int i = 0; i < schemas.length; i++) {
                tools(context)
                        .register(ToolDefinition.builder("t%02d".formatted(i))
                                .description("A tool")
                                .parameters(json(schemas[i]).toString())
                                .handler((arguments, caller) -> arguments)
                                .build());
            }
            exported.addAll(Providers.definitions(format, tools(context)));
        });
        return exported;
    }
}
