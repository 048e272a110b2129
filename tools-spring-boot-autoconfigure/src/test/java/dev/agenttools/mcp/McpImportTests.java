package dev.agenttools.mcp;

import static dev.agenttools.mcp.StubServer.text;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.mistake;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolSource;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.mcp.ImportedNames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.ai.mcp.McpToolFilter;
import org.springframework.ai.tool.ToolCallbackProvider;

class McpImportTests {

    @AutoClose
    private final StubServer shop = new StubServer();

    @Test
    void everyPageIsImportedAsAToolsetAndABadToolIsLeftOut() {
        shop.tool("a", text("A")).tool("b", text("B"), "\"inputSchema\":\"none\"");
        shop.tools.addAll(List.of("42", "{\"description\":\"No name\"}"));
        shop.tool("c", text("C"), "\"inputSchema\":{\"properties\":{\"x\":{\"pattern\":\"(\"}}}")
                .tool("orders.find", text("found"))
                .tool("a", text("A"));
        shop.client().run(context -> {
            assertThat(names(tools(context).inToolset("shop"))).containsExactly("shop_a", "shop_orders_find");
            assertThat(tools(context).tools())
                    .extracting(ToolDefinition::source)
                    .containsOnly(ToolSource.MCP);
            assertThat(content(tools(context).call("shop_orders_find", "{}"))).isEqualTo("found");
            assertThat(context).doesNotHaveBean(ToolCallbackProvider.class);
            assertThat(shop.received("initialize")).hasSize(1);
        });
    }

    @Test
    void namesThatCollideEachReachTheirOwnTool() {
        List<String> remote = List.of(
                "read.file", "read_file", "list-all", "listAll", "stock", "検索", "注文", "x".repeat(70), "x".repeat(71));
        remote.forEach(name -> shop.tool(name, text(name)));
        shop.client().withBean(Local.class).run(context -> {
            Toolbox imported = tools(context).inToolset("shop");
            assertThat(names(imported).stream().map(name -> content(imported.call(name, "{}"))))
                    .containsExactlyInAnyOrderElementsOf(remote);
            assertThat(content(imported.call("shop_read_file", "{}"))).isEqualTo("read_file");
            assertThat(names(imported)).doesNotContain("shop_list-all", "shop_listAll");
            assertThat(content(tools(context).call("shopStock", "{}"))).isEqualTo("local");
        });
    }

    @Test
    void namesDependNeitherOnTheOrderNorOnAValidPrefix() {
        ImportedNames names = new ImportedNames("1 shop");
        Map<String, String> assigned = names.assign(List.of("a.b", "a_b", "a b"), Set.of());
        assertThat(assigned).isEqualTo(names.assign(List.of("a b", "a_b", "a.b"), Set.of()));
        assertThat(assigned).containsEntry("a_b", "_1_shop_a_b");
    }

    @Test
    void changeThatIsNotAnnouncedIsFoundAndKeepsTheOtherNames() {
        shop.tool("old", text("old")).tool("re_fund", text("first"));
        shop.client()
                .withPropertyValues("agent.tools.mcp.client.refresh-interval=20ms")
                .run(context -> {
                    ToolDefinition kept = tools(context).find("shop_re_fund").orElseThrow();
                    shop.tools.remove(0);
                    shop.tool("refund", text("second"));
                    await().untilAsserted(() -> assertThat(names(tools(context)))
                            .hasSize(2)
                            .anyMatch(name -> name.startsWith("shop_refund_")));
                    assertThat(tools(context).find("shop_re_fund")).containsSame(kept);

                    shop.tools.set(0, "{\"name\":\"re_fund\",\"description\":\"Changed\"}");
                    await().untilAsserted(() -> assertThat(
                                    tools(context).find("shop_re_fund").map(ToolDefinition::description))
                            .contains("Changed"));
                });
    }

    @Test
    void prefixAndSpringAisFilterApply() {
        shop.tool("read", text("read")).tool("write", text("written"));
        shop.client()
                .withBean(
                        McpToolFilter.class,
                        () -> (server, tool) -> !tool.name().equals("write"))
                .withPropertyValues("agent.tools.mcp.client.servers.SHOP.prefix=s_")
                .run(context -> assertThat(names(tools(context))).containsExactly("s_read"));
    }

    @Test
    void mistakesStopStartUp() {
        shop.tool("read", text("read"));
        Map.of(
                        "agent.tools.mcp.client.servers.shpo.trust-hints=true",
                        "no MCP connection of that name",
                        "agent.tools.mcp.client.servers.shop.trust=true",
                        "trust-hints",
                        "agent.tools.mcp.client.connect-timeout=0",
                        "connect-timeout",
                        "agent.tools.overrides.shop-raed.timeout=1s",
                        "nearest: shop_read",
                        shop.connection("sh-op2"),
                        "same prefix")
                .forEach((setting, message) -> shop.client()
                        .withPropertyValues(
                                shop.connection("other"), "agent.tools.mcp.client.servers.other.prefix=shop2")
                        .withPropertyValues(setting)
                        .run(context -> assertThat(mistake(context)).contains(message)));
    }

    @Test
    void importCanBeTurnedOff() {
        shop.tool("read", text("read"));
        shop.client().withPropertyValues("agent.tools.mcp.client.enabled=false").run(context -> {
            assertThat(tools(context).tools()).isEmpty();
            assertThat(context.getBean(ToolCallbackProvider.class).getToolCallbacks())
                    .hasSize(1);
        });
    }

    @Test
    void importedToolIsPublishedOnlyWhenItIsExposed() {
        shop.tool("read", text("read")).tool("write", text("written")).stop();
        McpApps.server()
                .withPropertyValues(shop.connection("shop"), "agent.tools.mcp.expose=shop_read")
                .run(context -> {
                    Wire client = Wire.to(context).open();
                    assertThat(client.names()).isEmpty();
                    shop.start();
                    await().until(() -> tools(context).find("shop_write").isPresent());
                    assertThat(client.names()).containsExactly("shop_read");
                    assertThat(client.text("shop_read", "{}")).isEqualTo("read");
                });
    }

    static List<String> names(Toolbox tools) {
        return tools.tools().stream().map(ToolDefinition::name).toList();
    }

    static class Local {

        @AgentTool(description = "Local")
        public String shopStock() {
            return "local";
        }
    }
}
