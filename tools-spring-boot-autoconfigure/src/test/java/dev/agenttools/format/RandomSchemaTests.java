package dev.agenttools.format;

import static dev.agenttools.format.Providers.JSON;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolRegistry;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class RandomSchemaTests {

    private static final List<String> LEAVES = List.of(
            "{'type':'string','maxLength':3}",
            "{'type':'integer','minimum':1,'default':'x'}",
            "{'type':['number','boolean','null'],'default':null}",
            "{'type':'null'}",
            "{'enum':['a',1,1.5,null]}",
            "{'const':true,'title':'Yes'}",
            "{'type':'string','not':{'const':'a'}}",
            "{'$ref':'#/$defs/a%20b'}",
            "{'$ref':'#/$defs/c','description':'Shared','minLength':1}",
            "{'$ref':'#'}");

    private final Random random = new Random(7);

    @Test
    void everySchemaThatRegistersIsExportedWithinEachProvidersRules() {
        runner().run(context -> {
            ToolRegistry registry = tools(context);
            int strict = 0;
            for (int i = 0; i < 400; i++) {
                if (register(registry)) {
                    for (ToolFormat format : ToolFormat.values()) {
                        strict += Providers.definitions(format, registry).get(0).strict() ? 1 : 0;
                    }
                    registry.unregister("t");
                }
            }
            assertThat(strict).isGreaterThan(200);
        });
    }

    private boolean register(ToolRegistry registry) {
        ObjectNode root = random.nextInt(5) == 0 ? combination(3) : object(3);
        root.putObject("$defs").set("c", object(1)).set("a b", leaf(7));
        try {
            registry.register(ToolDefinition.builder("t")
                    .description("A tool")
                    .parameters(root.toString())
                    .handler((arguments, caller) -> arguments)
                    .build());
            return true;
        } catch (InvalidToolException refused) {
            return false;
        }
    }

    private ObjectNode schema(int depth) {
        return switch (depth <= 0 ? 0 : random.nextInt(6)) {
            case 3 -> object(depth);
            case 4 -> JSON.createObjectNode().put("type", "array").set("items", schema(depth - 1));
            case 5 -> combination(depth);
            default -> leaf(LEAVES.size());
        };
    }

    private ObjectNode leaf(int among) {
        return (ObjectNode) JSON.readTree(LEAVES.get(random.nextInt(among)).replace('\'', '"'));
    }

    private ObjectNode object(int depth) {
        ObjectNode object = JSON.createObjectNode().put("type", "object");
        for (int i = random.nextInt(3); i >= 0; i--) {
            // A property may have the name of a keyword.
            String name = List.of("type", "items", "oneOf").get(i);
            object.withObjectProperty("properties").set(name, schema(depth - 1));
            if (random.nextBoolean()) {
                object.withArrayProperty("required").add(name);
            }
        }
        return object;
    }

    private ObjectNode combination(int depth) {
        ObjectNode combination = JSON.createObjectNode();
        String keyword = List.of("anyOf", "oneOf", "allOf").get(random.nextInt(3));
        for (int i = random.nextInt(3); i >= 0; i--) {
            combination.withArrayProperty(keyword).add(schema(depth - 1));
        }
        return combination;
    }
}
