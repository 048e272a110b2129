package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolResult;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Makes arguments from a tool's schema alone, and has an independent validator judge them. */
class SchemaAgreementTests {

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Map<String, String> FORMATS = Map.of(
            "date", "2030-01-05",
            "date-time", "2030-01-05T09:00:00+02:00",
            "duration", "PT5M",
            "uuid", "123e4567-e89b-12d3-a456-426614174000",
            "uri", "https://example.com/a");

    @AutoClose
    private static final Calls CALLS = new Calls();

    private final Random random = new Random(20300105);

    record Temporal(
            Instant instant,
            OffsetDateTime offset,
            Duration duration,
            UUID uuid,
            URI uri,
            List<Map<String, Double>> series,
            boolean flag,
            byte small) {}

    @ParameterizedTest
    @ValueSource(
            classes = {
                Temporal.class,
                TypesTests.Search.class,
                TypesTests.Containers.class,
                TypesTests.Tree.class,
                TypesTests.Choices.class,
                TypesTests.Unions.class,
                JacksonViewTests.Shipment.class,
                JacksonViewTests.Built.class
            })
    void whatTheSchemaAllowsIsBoundAndWhatItForbidsIsNot(Class<?> type) {
        String name = type.getSimpleName();
        CALLS.registry()
                .register(ToolDefinition.builder(name)
                        .description("Echoes")
                        .handler(type, (arguments, context) -> arguments.toString())
                        .build());
        JsonNode schema = CALLS.schemaOf(name);
        Schema judge = SchemaRegistry.withDefaultDialect(
                        SpecificationVersion.DRAFT_2020_12,
                        registry -> registry.schemaRegistryConfig(SchemaRegistryConfig.builder()
                                .formatAssertionsEnabled(true)
                                .build()))
                .getSchema(schema);
        for (int i = 0; i < 100; i++) {
            JsonNode valid = instanceOf(schema, schema, 0);
            assertThat(judge.validate(valid)).as("%s", valid).isEmpty();
            ToolResult result = CALLS.registry().call(name, valid.toString());
            assertThat(result.isError()).as("%s gave %s", valid, result).isFalse();
            // The trailing prose sends the same arguments through repair.
            assertThat(CALLS.outcome(name, valid + " thanks")).isEqualTo(result.value());

            JsonNode changed = withoutOneKeyOrWithAStrangeOne(valid);
            assertThat(CALLS.registry().call(name, changed.toString()).isError())
                    .as("%s", changed)
                    .isEqualTo(!judge.validate(changed).isEmpty());
        }
    }

    private JsonNode withoutOneKeyOrWithAStrangeOne(JsonNode valid) {
        JsonNode copy = valid.deepCopy();
        List<ObjectNode> objects = new ArrayList<>();
        collect(copy, objects);
        ObjectNode object = pick(objects);
        if (object.isEmpty() || random.nextBoolean()) {
            object.putObject("strange").put("x", true);
        } else {
            object.remove(pick(List.copyOf(object.propertyNames())));
        }
        return copy;
    }

    private static void collect(JsonNode node, List<ObjectNode> objects) {
        if (node instanceof ObjectNode object) {
            objects.add(object);
        }
        node.forEach(child -> collect(child, objects));
    }

    private JsonNode instanceOf(JsonNode schema, JsonNode root, int depth) {
        if (schema.has("$ref")) {
            return instanceOf(root.at(schema.get("$ref").asString().substring(1)), root, depth);
        }
        if (schema.has("anyOf")) {
            return instanceOf(pick(List.copyOf(schema.get("anyOf").values())), root, depth);
        }
        if (schema.has("enum")) {
            return pick(List.copyOf(schema.get("enum").values()));
        }
        JsonNode type = schema.get("type");
        return switch ((type.isArray() ? pick(List.copyOf(type.values())) : type).asString()) {
            case "object" -> objectOf(schema, root, depth);
            case "array" -> {
                ArrayNode items = NODES.arrayNode();
                for (int i = depth > 5 ? 0 : random.nextInt(3); i > 0; i--) {
                    items.add(instanceOf(schema.get("items"), root, depth + 1));
                }
                yield items;
            }
            case "string" ->
                NODES.stringNode(FORMATS.getOrDefault(
                        schema.path("format").asString(""), pick(List.of("", "None", "12", "[1,", " é\n\"😀"))));
            case "integer" -> NODES.numberNode(schema.has("maximum") ? random.nextInt(256) - 128 : random.nextInt());
            case "number" -> NODES.numberNode(BigDecimal.valueOf(random.nextLong(), 1 + random.nextInt(12)));
            case "boolean" -> NODES.booleanNode(random.nextBoolean());
            default -> NODES.nullNode();
        };
    }

    private JsonNode objectOf(JsonNode schema, JsonNode root, int depth) {
        ObjectNode object = NODES.objectNode();
        List<String> keys = new ArrayList<>(schema.path("properties").propertyNames());
        Collections.shuffle(keys, random);
        for (String key : keys) {
            if (schema.path("required")
                            .valueStream()
                            .anyMatch(each -> each.asString().equals(key))
                    || random.nextBoolean()) {
                object.set(key, instanceOf(schema.get("properties").get(key), root, depth + 1));
            }
        }
        if (schema.path("additionalProperties").isObject()) {
            JsonNode names = schema.path("propertyNames");
            String key = names.has("enum") ? instanceOf(names, root, depth).asString() : "" + random.nextInt();
            object.set(key, instanceOf(schema.get("additionalProperties"), root, depth + 1));
        }
        return object;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
