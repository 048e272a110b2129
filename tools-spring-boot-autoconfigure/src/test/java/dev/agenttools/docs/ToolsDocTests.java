package dev.agenttools.docs;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.ToolErrorCode.UNKNOWN_TOOL;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolContextResolver;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.Toolset;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/** The code of the README, and of the pages on defining and calling tools. */
class ToolsDocTests {

    private final ApplicationContextRunner runner = runner(OrderTools.class, StockTools.class, Definitions.class);

    @Test
    void toolIsCalledByName() {
        runner.run(application -> {
            ToolRegistry tools = tools(application);
            ToolResult result = tools.call("findOrders", "{\"email\": \"a@example.com\", \"limit\": \"5\"}");
            String forTheModel = result.content(); // in time, within the limit, free of secrets
            assertThat(forTheModel).isEqualTo("[{\"email\":\"a@example.com\",\"position\":1}]");
        });
    }

    @Test
    void batchRunsForAUser() {
        runner.run(application -> {
            ToolRegistry tools = tools(application);
            ToolExecutionContext context = ToolExecutionContext.builder()
                    .userId("u-17")
                    .permissions("stock:read")
                    .deadline(Instant.now().plusSeconds(20))
                    .attribute(new Warehouse("north"))
                    .build();
            Toolbox stock = tools.inToolset("stock").permittedTo(context);
            List<ToolResult> results = stock.callAll(
                    List.of(new ToolCall("c1", "stockLevel", "{\"sku\": \"A-1\"}"), new ToolCall("c2", "refund", "{}")),
                    context);
            assertThat(content(results.get(0))).isEqualTo("3 in north");
            failure(results.get(1), UNKNOWN_TOOL);
        });
    }

    @Test
    void resolverAddsTenant() {
        runner.withUserConfiguration(Resolvers.class)
                .withBean(Tenants.class, () -> () -> "north")
                .run(application -> {
                    tools(application)
                            .register(ToolDefinition.builder("tenant")
                                    .handler((arguments, context) -> context.tenantId())
                                    .build());
                    assertThat(content(tools(application).call("tenant", "{}"))).isEqualTo("north");
                });
    }

    @Test
    void toolsNeedNoAnnotations() {
        runner.run(application -> {
            assertThat(content(tools(application).call("shout", "{\"text\":\"a\"}")))
                    .isEqualTo("A");
            assertThat(content(tools(application).call("add", "{\"a\":1,\"b\":2}")))
                    .isEqualTo("3");
            assertThat(failure(
                            tools(application).call("stockLevel", "{\"sku\":\"B\"}", user("u", "stock:read")),
                            EXECUTION_ERROR))
                    .startsWith("There is no");
        });
    }

    record Order(String email, int position) {}

    record Warehouse(String name) {}

    static class Orders {
        List<Order> find(String email, int limit) {
            return List.of(new Order(email, 1));
        }
    }

    @Component
    static class OrderTools {
        private final Orders orders = new Orders();

        @AgentTool(description = "Find a customer's orders", readOnly = true, timeout = "5s")
        public List<Order> findOrders(String email, @ToolArg(defaultValue = "10") int limit) {
            return orders.find(email, limit);
        }
    }

    @Toolset(name = "stock", safe = true)
    static class StockTools {

        @AgentTool(description = "How many of an article are in stock", readOnly = true, permissions = "stock:read")
        public String stockLevel(@ToolArg(description = "Such as A-1") String sku, ToolExecutionContext context) {
            if (!sku.equals("A-1")) {
                throw new ToolException("There is no article " + sku + ". Ask the customer for its number.");
            }
            return "3 in " + context.get(Warehouse.class).name();
        }
    }

    interface Tenants {
        String current();
    }

    static class Resolvers {
        @Bean
        ToolContextResolver tenantOfRequest(Tenants tenants) {
            return context -> context.toBuilder().tenantId(tenants.current()).build();
        }
    }

    static class Definitions {

        @Bean
        ToolDefinition shout() {
            return ToolDefinition.builder("shout")
                    .description("Put a text in capitals")
                    .parameters("""
                            {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}""")
                    .readOnly(true)
                    .handler((arguments, context) ->
                            arguments.get("text").asString().toUpperCase(Locale.ROOT))
                    .build();
        }

        record Terms(int a, int b) {}

        @Bean
        ToolDefinition add() {
            return ToolDefinition.builder("add")
                    .description("Add two numbers")
                    .handler(Terms.class, (terms, context) -> (long) terms.a() + terms.b())
                    .build();
        }
    }
}
