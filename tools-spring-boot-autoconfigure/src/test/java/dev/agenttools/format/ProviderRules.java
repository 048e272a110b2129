package dev.agenttools.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.agenttools.format.Providers.Definition;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What providers demand of schemas: their SDKs' validators, and the documented rules that those do not check. */
final class ProviderRules {

    /** The validators are made for the schemas of Java classes, and object to some things that the APIs document. */
    private static final Pattern DOCUMENTED =
            Pattern.compile("'type' value: 'null'|^#: '(properties|required)' field is missing, empty");

    private static final Pattern DOCUMENTED_BY_ANTHROPIC =
            Pattern.compile("not listed as 'required'|'required' field is missing|Use of '(pattern|default)'");

    private ProviderRules() {}

    static void check(ToolFormat format, List<Definition> definitions) {
        for (Definition definition : definitions) {
            JsonNode root = definition.schema();
            assertThat(root.path("type").asString()).isEqualTo("object");
            assertThat(root.propertyNames()).contains("properties").doesNotContain("oneOf", "anyOf", "allOf", "$ref");
            assertThat(schemas(root))
                    .filteredOn(schema -> schema.has("$ref"))
                    .allMatch(schema -> root.at(
                                    URI.create(schema.get("$ref").asString()).getFragment())
                            .isObject());
            if (definition.strict()) {
                assertThat(format.name()).endsWith("_STRICT");
                assertThat(sdkErrors(format, root)).as(definition.toString()).isEmpty();
                schemas(root).forEach(schema -> checkStrict(format, schema));
            }
        }
        if (format == ToolFormat.ANTHROPIC_STRICT) {
            checkAnthropicRequest(
                    definitions.stream().filter(Definition::strict).toList());
        }
    }

    private static List<String> sdkErrors(ToolFormat format, JsonNode root) {
        ObjectNode schema = Providers.read(Providers.OPENAI, root, ObjectNode.class)
                .put("$schema", "https://json-schema.org/draft/2020-12/schema");
        boolean anthropic = format == ToolFormat.ANTHROPIC_STRICT;
        List<String> errors = anthropic
                ? com.anthropic.core.JsonSchemaValidator.Companion.create()
                        .validate(schema)
                        .errors()
                : com.openai.core.JsonSchemaValidator.Companion.create()
                        .validate(schema)
                        .errors();
        return errors.stream()
                .filter(DOCUMENTED.asPredicate().negate())
                .filter(error ->
                        !anthropic || !DOCUMENTED_BY_ANTHROPIC.matcher(error).find())
                .toList();
    }

    private static void checkStrict(ToolFormat format, JsonNode schema) {
        assertThat(Stream.of("type", "anyOf", "$ref").filter(schema::has)).hasSize(1);
        if (schema.has("properties")) {
            assertThat(schema.get("additionalProperties").booleanValue()).isFalse();
        }
        if (format == ToolFormat.ANTHROPIC_STRICT) {
            assertThat(schema.propertyNames()).doesNotContain("minimum", "maximum", "maxItems", "maxLength", "$ref");
        } else {
            assertThat(schema.path("required").valueStream().map(JsonNode::asString))
                    .containsExactlyElementsOf(schema.path("properties").propertyNames());
            assertThat(!schema.has("$ref") || schema.size() == 1).isTrue();
        }
    }

    private static void checkAnthropicRequest(List<Definition> strict) {
        List<JsonNode> all =
                strict.stream().flatMap(tool -> schemas(tool.schema())).toList();
        assertThat(strict).hasSizeLessThanOrEqualTo(20);
        assertThat(all.stream()
                        .mapToInt(schema -> schema.path("properties").size()
                                - schema.path("required").size())
                        .sum())
                .isLessThanOrEqualTo(24);
        assertThat(all)
                .filteredOn(schema -> schema.has("anyOf") || schema.path("type").isArray())
                .hasSizeLessThanOrEqualTo(16);
    }

    private static Stream<JsonNode> schemas(JsonNode schema) {
        Stream<JsonNode> children = Stream.concat(
                Stream.of("properties", "anyOf", "$defs")
                        .flatMap(keyword -> schema.path(keyword).valueStream()),
                Stream.ofNullable(schema.get("items")));
        return Stream.concat(Stream.of(schema), children.flatMap(ProviderRules::schemas));
    }
}
