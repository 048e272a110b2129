package dev.agenttools.internal.registry;

import static dev.agenttools.ToolErrorCode.PERMISSION_DENIED;
import static dev.agenttools.ToolErrorCode.UNKNOWN_TOOL;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.agenttools.AgentTool;
import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.ToolSource;
import dev.agenttools.Toolbox;
import dev.agenttools.ToolsChangedEvent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;

class RegistryTests {

    private final ApplicationContextRunner runner = runner(Shop.class, Changes.class);

    @Test
    void unknownNameGetsTheNearestOnesAndRunsNothing() {
        runner.run(context -> {
            ToolResult result = tools(context).call("findOrder", "{}");
            assertThat(failure(result, UNKNOWN_TOOL))
                    .contains("'findOrder'", "names are: findOrders, ")
                    .doesNotContain("purge");
            assertThat(result.attempts()).isZero();
            failure(tools(context).call(null, null), UNKNOWN_TOOL);
            assertThat(tools(context).call("x\n".repeat(1_000_000), "").content())
                    .hasSizeLessThan(1000);
        });
    }

    @Test
    void narrowedToolboxKnowsNothingOutsideIt() {
        runner.run(context -> {
            Toolbox orders = tools(context).inToolset("shop").inCategory("Orders");
            assertThat(orders.tools()).extracting(ToolDefinition::name).containsExactly("findOrders");
            assertThat(failure(orders.call("track", ""), UNKNOWN_TOOL))
                    .endsWith("names are: findOrders. Call a tool by its exact name.");
            assertThat(orders.named("track").tools()).isEmpty();
            assertThat(tools(context).named("track", "find_orders").tools())
                    .extracting(ToolDefinition::name)
                    .containsExactly("findOrders", "track");

            tools(context)
                    .register(constant("cancelOrder")
                            .category("orders")
                            .toolset("Shop")
                            .build());
            assertThat(content(orders.call("cancelOrder", ""))).isEqualTo("cancelOrder");
        });
    }

    @Test
    void nameCanBeRegisteredOnceInAnySpelling() {
        runner.run(context -> {
            ToolRegistry tools = tools(context);
            assertThatExceptionOfType(InvalidToolException.class)
                    .isThrownBy(() -> tools.register(constant("FIND-orders").build()));
            assertThat(tools.unregister("findOrders")).isTrue();
            assertThat(tools.unregister("findOrders")).isFalse();
            tools.register(constant("FIND-orders").build());
            assertThat(context.getBean(Changes.class).names).containsExactly("findOrders", "FIND-orders");
        });
    }

    @Test
    void callThatIsRunningOutlivesItsToolsRegistration() {
        CountDownLatch started = new CountDownLatch(1);
        CompletableFuture<String> answer = new CompletableFuture<>();
        runner.run(context -> {
            ToolRegistry tools = tools(context);
            tools.register(constant("swap")
                    .handler((arguments, call) -> {
                        started.countDown();
                        return answer;
                    })
                    .build());
            CompletableFuture<ToolResult> running = tools.callAsync(new ToolCall("c1", "swap", ""), NOBODY);
            await(started);
            tools.unregister("swap");
            failure(tools.call("swap", ""), UNKNOWN_TOOL);
            tools.register(constant("swap").build());
            answer.complete("old");
            assertThat(running.get()).extracting("callId", "content").containsExactly("c1", "old");
            assertThat(content(tools.call("swap", ""))).isEqualTo("swap");
        });
    }

    @Test
    void typedDefinitionGetsItsSchemaAtRegistration() {
        runner.run(context -> {
            tools(context)
                    .register(constant("sum")
                            .metadata("team", "billing")
                            .handler(Sum.class, (sum, call) -> sum.a() + sum.b())
                            .build());
            ToolDefinition listed = tools(context).find("sum").orElseThrow();
            assertThat(listed.inputSchema()).startsWith("{\"type\":\"object\"");
            assertThat(listed.metadata()).containsEntry("team", "billing");
            assertThat(listed.source()).isEqualTo(ToolSource.MANUAL);
            assertThat(tools(context).call("sum", "{\"a\":1,\"b\":2}").value()).isEqualTo(3);
        });
    }

    @Test
    void methodsDefinitionCanBeRegisteredAgain() {
        runner.run(context -> {
            ToolDefinition purge = tools(context).find("purge").orElseThrow();
            tools(context).unregister("purge");
            tools(context).register(purge);
            assertThat(content(tools(context).call("purge", "", user("u1", "admin"))))
                    .isEqualTo("purged");
        });
    }

    @Test
    void toolNeedsItsToolsetsPermissionsBesideItsOwn() {
        runner.withPropertyValues("agent.tools.toolsets.shop.permissions=staff").run(context -> {
            failure(tools(context).call("purge", "", user("u1", "admin")), PERMISSION_DENIED);
            failure(tools(context).call("purge", "", user("u1", "staff")), PERMISSION_DENIED);
            content(tools(context).call("purge", "", user("u1", "admin", "staff")));
        });
    }

    @Test
    void tenantsStayApartWithoutAnOwner(@TempDir Path directory) {
        ToolExecutionContext a = ToolExecutionContext.builder().tenantId("a").build();
        ToolExecutionContext b = ToolExecutionContext.builder().tenantId("b").build();
        runner.withPropertyValues(
                        "agent.tools.overrides.track.rate-limit=1/1h",
                        "agent.tools.artifacts.enabled=true",
                        "agent.tools.artifacts.directory=" + directory)
                .run(context -> {
                    ToolRegistry tools = tools(context);
                    assertThat(List.of(a, b, a))
                            .map(tenant -> tools.call("track", "", tenant).outcome())
                            .containsExactly("success", "success", "rate_limited");
                    tools.register(constant("log")
                            .handler((arguments, call) -> "x".repeat(20_000))
                            .build());
                    String read =
                            "{\"id\":\"" + tools.call("log", "", a).artifactId().orElseThrow() + "\"}";
                    assertThat(List.of(a, b))
                            .map(tenant ->
                                    tools.call("read_artifact", read, tenant).isError())
                            .containsExactly(false, true);
                });
    }

    @Test
    void copyOfAMethodsDefinitionStillPassesTheOriginalsGuards() {
        runner.run(context -> {
            tools(context)
                    .register(tools(context).find("purge").orElseThrow().toBuilder()
                            .name("alias")
                            .permissions()
                            .build());
            failure(tools(context).call("alias", ""), PERMISSION_DENIED);
            assertThat(content(tools(context).call("alias", "", user("u1", "admin"))))
                    .isEqualTo("purged");
        });
    }

    private static ToolDefinition.Builder constant(String name) {
        return ToolDefinition.builder(name).description("d").handler((arguments, context) -> name);
    }

    record Sum(int a, int b) {}

    static class Changes {
        final List<String> names = new ArrayList<>();

        @EventListener
        void on(ToolsChangedEvent event) {
            names.add(event.toolName());
        }
    }

    static class Shop {
        @AgentTool(description = "d", category = "orders")
        public void findOrders() {}

        @AgentTool(description = "d", category = "shipping")
        public void track() {}

        @AgentTool(description = "d", permissions = "admin")
        public String purge() {
            return "purged";
        }
    }
}
