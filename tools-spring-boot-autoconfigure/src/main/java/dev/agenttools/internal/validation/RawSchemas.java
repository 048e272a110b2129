package dev.agenttools.internal.validation;

import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.Dialects;
import com.networknt.schema.format.Format;
import com.networknt.schema.keyword.AnnotationKeyword;
import dev.agenttools.internal.schema.InvalidDeclarationException;
import dev.agenttools.internal.schema.Patterns;
import dev.agenttools.internal.schema.TextFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/** Compiles JSON Schemas. It loads nothing from anywhere, and runs patterns in bounded time. */
final class RawSchemas {

    private static final List<String> TYPES =
            List.of("object", "array", "string", "number", "integer", "boolean", "null");
    private static final Map<String, SchemaRegistry> REGISTRIES = new ConcurrentHashMap<>();

    private RawSchemas() {}

    static Schema compile(JsonNode schema) {
        checkTypes(schema);
        try {
            Schema compiled = REGISTRIES
                    .computeIfAbsent(draftOf(schema), RawSchemas::registry)
                    .getSchema(schema);
            compiled.initializeValidators();
            return compiled;
        } catch (RuntimeException ex) {
            throw new InvalidDeclarationException(
                    "Its schema cannot be used: " + ex.getMessage(),
                    "Correct it. Nothing is fetched for a $ref, so copy what it points to into $defs.");
        }
    }

    /** The validator accepts an unknown type name, and then rejects every value. */
    private static void checkTypes(JsonNode schema) {
        JsonNode type = schema.path("type");
        for (JsonNode name : type.isArray() ? type : List.of(type)) {
            if (name.isString() && !TYPES.contains(name.stringValue())) {
                throw new InvalidDeclarationException(
                        "Its schema has the type " + name + ", which no value has.", "Use one of " + TYPES + ".");
            }
        }
        for (String keyword : List.of("properties", "$defs", "definitions", "anyOf", "oneOf", "allOf")) {
            schema.path(keyword).forEach(RawSchemas::checkTypes);
        }
        if (schema.has("items")) {
            checkTypes(schema.get("items"));
        }
    }

    private static String draftOf(JsonNode schema) {
        String declared = schema.path("$schema").asString("");
        for (String draft : List.of("draft-04", "draft-06", "draft-07", "2019-09", "2020-12")) {
            if (declared.contains(draft)) {
                return draft;
            }
        }
        // A schema without $schema is draft-07 if it writes a tuple as an array under "items".
        return schema.findValues("items").stream().anyMatch(JsonNode::isArray) ? "draft-07" : "2020-12";
    }

    private static SchemaRegistry registry(String draft) {
        Dialect dialect = Dialect.builder(
                        switch (draft) {
                            case "draft-04" -> Dialects.getDraft4();
                            case "draft-06" -> Dialects.getDraft6();
                            case "draft-07" -> Dialects.getDraft7();
                            case "2019-09" -> Dialects.getDraft201909();
                            default -> Dialects.getDraft202012();
                        })
                .formats(formats -> {
                    formats.clear();
                    TextFormat.BY_SCHEMA_FORMAT.forEach(
                            (name, forms) -> formats.put(name, new EnforcedFormat(name, forms)));
                })
                .keyword(new UniqueItems())
                .unknownKeywordFactory((keyword, context) -> new AnnotationKeyword(keyword))
                .build();
        SchemaRegistryConfig config = SchemaRegistryConfig.builder()
                .regularExpressionFactory(expression -> Patterns.finder(expression)::test)
                .build();
        return SchemaRegistry.builder()
                .defaultDialectId(dialect.getId())
                .dialectRegistry((id, registry) -> dialect)
                .schemaRegistryConfig(config)
                .schemaCacheEnabled(false)
                .schemaLoader(loader -> loader.allow(iri -> false))
                .build();
    }

    private record EnforcedFormat(String name, List<TextFormat> forms) implements Format {

        @Override
        public String getName() {
            return name;
        }

        @Override
        public boolean matches(ExecutionContext context, String text) {
            return forms.stream().anyMatch(form -> form.parse(text) != null);
        }
    }
}
