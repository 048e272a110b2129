package dev.agenttools.mcp;

import static dev.agenttools.ToolErrorCode.TIMEOUT_ERROR;
import static dev.agenttools.ToolErrorCode.UNAVAILABLE;
import static dev.agenttools.mcp.McpImportTests.names;
import static dev.agenttools.mcp.StubServer.text;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.ToolsChangedEvent;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ApplicationListener;

class McpOutageTests {

    private static final String UNKNOWN_EFFECT = "\"effect\":\"unknown\"";

    @AutoClose
    private final StubServer shop = new StubServer().tool("stock", text("7"));

    @Test
    void serversThatAreDownHungOrEndlessDoNotStopStartUp(@TempDir Path directory) {
        try (StubServer hung = new StubServer().tool("a", text("A"));
                StubServer endless = new StubServer().tool("b", text("B"))) {
            hung.hung = true;
            endless.endless = true;
            shop.client()
                    .withPropertyValues(
                            hung.connection("hung"),
                            "agent.tools.overrides.hung_a.timeout=5s",
                            "agent.tools.toolsets.gone.timeout=5s",
                            endless.connection("endless"),
                            "spring.ai.mcp.client.stdio.connections.gone.command=" + directory.resolve("missing"),
                            "agent.tools.mcp.client.refresh-interval=500ms",
                            "agent.tools.mcp.client.connect-timeout=1s")
                    .run(context -> {
                        assertThat(names(tools(context))).doesNotContain("hung_a", "endless_b");
                        hung.hung = false;
                        endless.endless = false;
                        await().untilAsserted(() ->
                                assertThat(names(tools(context))).containsExactly("endless_b", "hung_a", "shop_stock"));
                    });
        }
    }

    @Test
    void serverThatDiesIsUnavailableUntilItIsBack() {
        shop.tool("slow", StubServer.HANG).client().run(context -> {
            ToolRegistry tools = tools(context);
            CompletableFuture<ToolResult> waiting = tools.callAsync(new ToolCall("", "shop_slow", "{}"), NOBODY);
            await().until(() -> !shop.received("tools/call").isEmpty());
            shop.stop();
            assertThat(failure(waiting.get(), UNAVAILABLE)).contains("not known whether the tool ran");
            assertThat(waiting.get().content()).contains(UNKNOWN_EFFECT);
            assertThat(failure(tools.call("shop_stock", "{}"), UNAVAILABLE)).doesNotContain("127.0.0.1");

            shop.start();
            assertThat(content(tools.call("shop_stock", "{}"))).isEqualTo("7");
            assertThat(shop.received("tools/call")).hasSize(2);
        });
    }

    @Test
    void lostSessionIsReplacedAndRepeatsNoCall() {
        shop.client().run(context -> {
            List<ToolCall> batch = Collections.nCopies(4, new ToolCall("", "shop_stock", "{}"));
            for (int round = 1; round <= 25; round++) {
                shop.forgetSessions();

                assertThat(batch.stream()
                                .map(call -> tools(context).callAsync(call, NOBODY))
                                .toList())
                        .allSatisfy(result -> assertThat(content(result.get())).isEqualTo("7"));
                assertThat(shop.received("tools/call")).hasSize(4 * round);
            }
        });
    }

    @Test
    void processThatDiesIsStartedAgainAndEndsWithTheApplication() throws Exception {
        AtomicReference<ProcessHandle> last = new AtomicReference<>();
        shop.client().withPropertyValues(StubProcess.connection()).run(context -> {
            ToolRegistry tools = tools(context);
            ProcessHandle first = process(tools);
            assertThat(content(tools.call("local_greet", "{}"))).isEqualTo("Grüß dich 😀");

            content(tools.call("local_grow", "{}"));
            await().untilAsserted(() ->
                    assertThat(names(tools)).contains("local_grown").doesNotContain("local_grow"));

            ToolResult died = tools.call("local_die", "{}");
            failure(died, UNAVAILABLE);
            assertThat(died.content()).contains(UNKNOWN_EFFECT);
            assertThat(content(tools.call("shop_stock", "{}"))).isEqualTo("7");
            last.set(process(tools));
            assertThat(last.get()).isNotEqualTo(first);
        });
        assertThat(last.get().onExit()).succeedsWithin(Duration.ofSeconds(20));
    }

    @Test
    @EnabledIf("dev.agenttools.mcp.McpApps#hasStatelessSdk")
    void processOfTheStatelessRevisionIsRunLikeAnyOther() throws Exception {
        AtomicReference<ProcessHandle> last = new AtomicReference<>();
        McpApps.application(".mcp.client.")
                .withPropertyValues(StubProcess.connection())
                .withPropertyValues("spring.ai.mcp.client.stdio.connections.local.env.STATELESS=1")
                .withBean(McpTokenProvider.class, () -> (server, caller) -> "not a token")
                .run(context -> {
                    ToolRegistry tools = tools(context);
                    ProcessHandle first = process(tools);
                    assertThat(content(tools.call("local_greet", "{}"))).isEqualTo("Grüß dich 😀");
                    assertThat(content(tools.call("local_env", "{}")))
                            .contains("STATELESS")
                            .doesNotContain("PWD");

                    assertThat(tools.call("local_die", "{}").content()).contains("unavailable", UNKNOWN_EFFECT);
                    last.set(process(tools));
                    assertThat(last.get()).isNotEqualTo(first);
                });
        assertThat(last.get().onExit()).succeedsWithin(Duration.ofSeconds(20));
    }

    @Test
    void serverThatRepeatsItsCursorHasItsToolsImported() {
        shop.repeatsCursor = true;
        shop.client().run(context -> {
            assertThat(names(tools(context))).containsExactly("shop_stock");
            assertThat(shop.received("tools/list")).hasSize(2);
        });
    }

    @Test
    void toolWhoseDefinitionChangesIsNeverMissing() {
        List<Boolean> presentAtEachChange = new CopyOnWriteArrayList<>();
        shop.client()
                .withPropertyValues("agent.tools.mcp.client.refresh-interval=50ms")
                .run(context -> {
                    context.addApplicationListener(ApplicationListener.forPayload((Object event) -> {
                        if (event instanceof ToolsChangedEvent) {
                            presentAtEachChange.add(
                                    tools(context).find("shop_stock").isPresent());
                        }
                    }));

                    shop.tools.replaceAll(tool -> tool.replace("Remote", "Changed"));

                    await().until(() -> !presentAtEachChange.isEmpty());
                    assertThat(presentAtEachChange).containsExactly(true);
                    assertThat(tools(context).find("shop_stock").orElseThrow().description())
                            .isEqualTo("Changed");
                });
    }

    @Test
    void processGetsOnlyAFewVariablesAndThoseThatAreConfigured() throws Exception {
        Set<String> allowed = Set.of("HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER", "SHOP_KEY");
        assumeThat(File.separator).isEqualTo("/");
        assumeThat(allowed.containsAll(System.getenv().keySet())).isFalse();
        McpApps.application(".mcp.client.")
                .withPropertyValues(StubProcess.connection())
                .withPropertyValues("spring.ai.mcp.client.stdio.connections.local.env.SHOP_KEY=1")
                .run(context -> assertThat(
                                content(tools(context).call("local_env", "{}")).split(" "))
                        // macOS adds variables of its own to each process.
                        .filteredOn(name -> !name.startsWith("__CF"))
                        .contains("PATH", "SHOP_KEY")
                        .isSubsetOf(allowed));
    }

    @Test
    void processThatHangsIsReplaced() throws Exception {
        McpApps.application(".mcp.client.")
                .withPropertyValues(StubProcess.connection())
                .withPropertyValues(
                        "agent.tools.mcp.client.refresh-interval=500ms",
                        "agent.tools.mcp.client.connect-timeout=2s",
                        "agent.tools.overrides.local_freeze.timeout=200ms",
                        "agent.tools.overrides.local_freeze.optional=true")
                .run(context -> {
                    ToolRegistry tools = tools(context);
                    await().until(() -> tools.find("local_pid").isPresent());
                    ProcessHandle first = process(tools);
                    failure(tools.call("local_freeze", "{}"), TIMEOUT_ERROR);
                    assertThat(first.onExit()).succeedsWithin(Duration.ofSeconds(20));
                    await().until(() -> !tools.call("local_greet", "{}").isError());
                });
    }

    private static ProcessHandle process(ToolRegistry tools) {
        return ProcessHandle.of(Long.parseLong(content(tools.call("local_pid", "{}"))))
                .orElseThrow();
    }
}
