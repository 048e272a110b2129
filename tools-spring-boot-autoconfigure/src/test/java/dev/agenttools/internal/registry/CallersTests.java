package dev.agenttools.internal.registry;

import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCache;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolContextResolver;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.mcp.McpApps;
import dev.agenttools.springai.Clients;
import dev.agenttools.springai.Script;
import dev.agenttools.springai.SpringAiTools;
import dev.agenttools.support.Fixtures;
import io.micrometer.context.ContextRegistry;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class CallersTests {

    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private final ApplicationContextRunner runner = Fixtures.runner(Tools.class);

    @BeforeEach
    void register() {
        ContextRegistry.getInstance().registerThreadLocalAccessor("app.currentTenant", TENANT);
    }

    @AfterEach
    void unregister() {
        ContextRegistry.getInstance().removeThreadLocalAccessor("app.currentTenant");
        TENANT.remove();
    }

    @Test
    void registeredThreadLocalNamesTenant() {
        runner.run(context -> {
            for (String tenant : List.of("north", "south")) {
                TENANT.set(tenant);
                assertThat(content(tools(context).call("who", "{}", user("ada"))))
                        .startsWith(tenant + " " + tenant + " ada");
            }
        });
    }

    @Test
    void contextsOwnTenantStandsAndStillSharesNoResultBetweenThreadsTenants() {
        ToolExecutionContext named =
                ToolExecutionContext.builder().userId("ada").tenantId("group").build();
        runner.run(context -> {
            for (String tenant : List.of("north", "south")) {
                TENANT.set(tenant);
                assertThat(content(tools(context).call("who", "{}", named))).startsWith(tenant + " group ada");
            }
        });
    }

    @Test
    void evictionFindsResultsOfThreadsTenant() {
        runner.run(context -> {
            TENANT.set("north");
            String first = content(tools(context).call("who", "{}", user("ada")));
            assertThat(content(tools(context).call("who", "{}", user("ada")))).isEqualTo(first);

            context.getBean(ToolCache.class).evict("who", user("ada"));

            assertThat(content(tools(context).call("who", "{}", user("ada")))).isNotEqualTo(first);
        });
    }

    @Test
    void resolverCompletesEveryKindOfCall() {
        Script model = new Script(Script.calls("who", "{}"));
        Clients.runner(model, Tools.class, Resolver.class).run(context -> {
            ToolCall call = new ToolCall("c", "who", "{}");
            context
                    .getBean(ChatClient.Builder.class)
                    .build()
                    .prompt("Go")
                    .tools(SpringAiTools.callbacks(tools(context)))
                    .stream()
                    .content()
                    .blockLast();

            assertThat(List.of(
                            content(tools(context).call("who", "{}")),
                            content(tools(context).callAsync(call, NOBODY).join()),
                            content(tools(context)
                                    .callAll(List.of(call, call), NOBODY)
                                    .get(1)),
                            context.getBean(Tools.class).who(NOBODY),
                            model.responses().get(0)))
                    .allSatisfy(answer -> assertThat(answer).contains("null resolved bo"));
        });
    }

    @Test
    void resolverSeesMcpRequest() {
        McpApps.server(Tools.class, HeaderResolver.class)
                .withPropertyValues("agent.tools.mcp.expose=who")
                .run(context -> {
                    var transport = HttpClientStreamableHttpTransport.builder(McpApps.url(context))
                            .httpRequestCustomizer(
                                    (request, method, uri, body, unused) -> request.header("X-Tenant", "south"))
                            .build();
                    try (McpSyncClient client = McpClient.sync(transport).build()) {
                        assertThat(client.callTool(new CallToolRequest("who", Map.of()))
                                        .content()
                                        .toString())
                                .contains("null south");
                    }
                });
    }

    static class Resolver implements ToolContextResolver {
        @Override
        public ToolExecutionContext resolve(ToolExecutionContext context) {
            return context.toBuilder().tenantId("resolved").userId("bo").build();
        }
    }

    static class HeaderResolver implements ToolContextResolver {
        @Autowired
        HttpServletRequest request;

        @Override
        public ToolExecutionContext resolve(ToolExecutionContext context) {
            return context.toBuilder().tenantId(request.getHeader("X-Tenant")).build();
        }
    }

    static class Tools {
        @AgentTool(readOnly = true, cacheTtl = "1m")
        public String who(ToolExecutionContext context) {
            return TENANT.get() + " " + context.tenantId() + " " + context.userId() + " " + System.nanoTime();
        }
    }
}
