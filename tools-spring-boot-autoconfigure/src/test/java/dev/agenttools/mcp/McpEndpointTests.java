package dev.agenttools.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.Toolset;
import dev.agenttools.internal.mcp.McpEndpoint;
import dev.agenttools.internal.mcp.McpJson;
import dev.agenttools.internal.mcp.OriginValidator;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpHeaders;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;

class McpEndpointTests {

    private final WebApplicationContextRunner open =
            McpApps.server(Desk.class).withPropertyValues("agent.tools.mcp.expose=desk");

    private final WebApplicationContextRunner secured = open.withUserConfiguration(Security.class);

    @Test
    void foreignOriginIsRefused() {
        open.withPropertyValues("agent.tools.mcp.allowed-origins=https://App.example.com/,https://*.shop.test")
                .run(context -> {
                    Wire client = Wire.to(context);
                    for (String origin : List.of(
                            "https://evil.example",
                            "null",
                            "https://app.example.com.evil.example",
                            "http://app.example.com",
                            "http://127.0.0.1:1")) {
                        assertThat(client.with("Origin", origin).initialize().statusCode())
                                .as(origin)
                                .isEqualTo(403);
                    }
                    for (String origin :
                            List.of("https://app.example.com", "https://a.shop.test", McpApps.url(context))) {
                        assertThat(client.with("Origin", origin).initialize().statusCode())
                                .as(origin)
                                .isEqualTo(200);
                    }
                    Wire foreign = client.open().with("Origin", "https://evil.example");
                    assertThat(foreign.send("GET").statusCode()).isEqualTo(403);
                    assertThat(foreign.send("DELETE").statusCode()).isEqualTo(403);
                });
    }

    @Test
    void protocolVersionThatTheServerDoesNotSpeakIsRefused() {
        open.run(context -> {
            Wire client = Wire.to(context).open();
            for (String version : List.of("1900-01-01", "latest", "2026-07-28")) {
                assertThat(client.with("MCP-Protocol-Version", version)
                                .post("tools/list", "{}")
                                .statusCode())
                        .isEqualTo(400);
            }
            assertThat(client.with("MCP-Protocol-Version", "2025-11-25").names())
                    .isNotEmpty();
        });
    }

    @Test
    void newSessionBringsNoNewRateLimit() {
        open.withPropertyValues("agent.tools.toolsets.desk.rate-limit=1/1h").run(context -> {
            assertThat(Wire.to(context).open().text("owner", "{}")).startsWith("conversation:");
            assertThat(Wire.to(context).open().text("owner", "{}")).contains("rate_limited");
        });
    }

    @Test
    void originThatOnlyMatchesTheHostIsRefused() {
        HttpHeaders rebound = new HttpHeaders();
        rebound.set("Host", "evil.example:8080");
        rebound.set("Origin", "http://evil.example:8080");
        assertThat(new OriginValidator(List.of()).allow(rebound)).isFalse();
    }

    @Test
    void callerIsTheRequestsAuthentication() {
        secured.run(context -> {
            Wire ann = Wire.to(context).as("ann").open();
            Wire bob = Wire.to(context).as("bob").open();
            Wire nobody = Wire.to(context).open();

            assertThat(ann.text("owner", "{}")).isEqualTo("user:ann");
            assertThat(ann.text("audit", "{}")).isEqualTo("audited");
            assertThat(ann.text("refund", "{}")).isEqualTo("refunded");
            assertThat(ann.names()).contains("refund");
            for (Wire other : List.of(bob, nobody)) {
                assertThat(other.names()).contains("owner").doesNotContain("refund");
                assertThat(other.text("audit", "{}")).contains("permission_denied");
                assertThat(other.text("refund", "{}")).contains("permission_denied");
            }
        });
    }

    @Test
    void sessionServesOnlyTheTenantAndUserWhoOpenedIt() {
        McpCallerResolver tenants = request -> ToolExecutionContext.builder()
                .tenantId(request.headers().firstHeader("Tenant"))
                .build();
        secured.withBean(McpCallerResolver.class, () -> tenants).run(context -> {
            Wire ann = Wire.to(context).as("ann").with("Tenant", "acme").open();
            Wire anonymous = Wire.to(context)
                    .with("Tenant", "acme")
                    .with("Mcp-Session-Id", ann.headers().get("Mcp-Session-Id"));
            for (Wire other : List.of(ann.as("bob"), ann.with("Tenant", "umbrella"), anonymous)) {
                assertThat(other.post("tools/list", "{}").statusCode()).isEqualTo(404);
                assertThat(other.send("GET").statusCode()).isEqualTo(404);
                assertThat(other.send("DELETE").statusCode()).isEqualTo(404);
            }
            assertThat(ann.text("owner", "{}")).contains("acme").endsWith("user:ann");
            assertThat(ann.send("DELETE").statusCode()).isEqualTo(200);
            assertThat(ann.post("tools/list", "{}").statusCode()).isEqualTo(404);
        });
    }

    @Test
    void artifactIsReachableByItsOwnerAlone(@TempDir Path directory) {
        secured.withPropertyValues(
                        "agent.tools.artifacts.enabled=true",
                        "agent.tools.artifacts.directory=" + directory.resolve("artifacts"))
                .run(context -> {
                    Wire ann = Wire.to(context).as("ann").open();
                    Wire nobody = Wire.to(context).open();
                    assertThat(ann.names()).contains("read_artifact", "search_artifact");
                    assertThat(nobody.text("owner", "{}"))
                            .startsWith("conversation:")
                            .doesNotContain(nobody.headers().get("Mcp-Session-Id"));

                    for (Wire owner : List.of(ann, nobody)) {
                        String id = Pattern.compile("[0-9a-f]{32}")
                                .matcher(owner.text("dump", "{}"))
                                .results()
                                .findFirst()
                                .orElseThrow()
                                .group();
                        String search = "{\"id\":\"" + id + "\",\"pattern\":\"needle\"}";
                        assertThat(owner.text("search_artifact", search)).contains("needle 42");
                        for (Wire other : List.of(Wire.to(context).as("bob"), Wire.to(context))) {
                            assertThat(other.open().text("search_artifact", search))
                                    .startsWith("{\"error\"");
                        }
                    }
                });
    }

    @Test
    void approvalForAnUnauthenticatedCallerHoldsInItsSessionAlone() {
        open.withPropertyValues("agent.tools.overrides.audit.requires-confirmation=true")
                .run(context -> {
                    Wire asking = Wire.to(context).open();
                    String id = McpJson.MAPPER
                            .readTree(asking.text("audit", "{}"))
                            .path("approval_id")
                            .asString();
                    assertThat(context.getBean(ToolApprovals.class).approve(id)).isTrue();

                    assertThat(Wire.to(context).open().text("audit", "{}")).contains("confirmation_required");
                    assertThat(asking.text("audit", "{}")).isEqualTo("audited");
                });
    }

    @Test
    void badRequestsGetAShortAnswer() {
        open.withPropertyValues("agent.tools.arguments.max-size=1KB").run(context -> {
            Wire client = Wire.to(context).open();
            HttpResponse<String> broken = client.post("tools/list", "{");
            assertThat(broken.statusCode()).isEqualTo(400);
            assertThat(broken.body()).contains("Invalid message format").doesNotContain("stackTrace");
            assertThat(client.post("ping", "\"" + "x".repeat(100_000) + "\"").statusCode())
                    .isEqualTo(413);
        });
    }

    @Test
    void listeningClientDoesNotHoldUpShutdown() {
        open.run(context -> {
            Wire client = Wire.to(context).open();
            CompletableFuture<HttpResponse<Stream<String>>> stream = new CompletableFuture<>();
            new Thread(() -> {
                        try {
                            stream.complete(client.send("GET"));
                        } catch (Exception ex) {
                            stream.completeExceptionally(ex);
                        }
                    })
                    .start();
            Awaitility.await().until(() -> {
                context.getBean(McpEndpoint.class).stop();
                return stream.isDone();
            });
            assertThat(stream.get().statusCode()).isEqualTo(200);
            assertThat(CompletableFuture.supplyAsync(() -> stream.join().body().count()))
                    .succeedsWithin(20, TimeUnit.SECONDS);
        });
    }

    @Toolset(name = "desk")
    static class Desk {

        @AgentTool(description = "Tells who calls", readOnly = true)
        public String owner(ToolExecutionContext context) {
            return context.owner().orElse("nobody");
        }

        @AgentTool(description = "Audits")
        @PreAuthorize("hasAuthority('admin')")
        public String audit() {
            return "audited";
        }

        @AgentTool(description = "Refunds", permissions = "admin")
        public String refund() {
            return "refunded";
        }

        @AgentTool(description = "Dumps", readOnly = true)
        public String dump() {
            return "hay\n".repeat(10_000) + "needle 42\n" + "hay\n".repeat(10_000);
        }
    }

    @EnableWebSecurity
    @EnableMethodSecurity
    static class Security {

        @Bean
        SecurityFilterChain filters(HttpSecurity http) {
            return http.csrf(csrf -> csrf.ignoringRequestMatchers("/mcp"))
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Bean
        UserDetailsService users() {
            return name -> User.withUsername(name)
                    .password("{noop}pw")
                    .authorities(name.equals("ann") ? "admin" : "guest")
                    .build();
        }
    }
}
