package dev.agenttools.mcp;

import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolDefinition;
import dev.agenttools.internal.mcp.StatelessServer;
import dev.agenttools.mcp.McpEndpointTests.Desk;
import dev.agenttools.mcp.McpEndpointTests.Security;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import tools.jackson.databind.JsonNode;

/** Revision 2026-07-28. */
@EnabledIf("dev.agenttools.mcp.McpApps#hasStatelessSdk")
class McpStatelessTests {

    private final WebApplicationContextRunner server =
            McpApps.server(Desk.class, Security.class).withPropertyValues("agent.tools.mcp.expose=desk");

    @Test
    void eachRequestIsCheckedAndRunsAsItsOwnUser() {
        server.withPropertyValues("agent.tools.arguments.max-size=1KB").run(context -> {
            Wire nobody = Wire.to(context).speaking(Wire.STATELESS);
            Wire ann = nobody.as("ann");
            assertThat(ann.text("owner", "{}")).isEqualTo("user:ann");
            assertThat(ann.text("audit", "{}")).isEqualTo("audited");
            assertThat(ann.names()).contains("refund");
            assertThat(nobody.as("bob").names()).contains("owner").doesNotContain("refund");
            assertThat(nobody.as("bob").text("audit", "{}")).contains("permission_denied");
            assertThat(Wire.answer(ann.post("tools/list", "{}"))
                            .at("/result/cacheScope")
                            .asString())
                    .isEqualTo("private");

            assertThat(ann.text("owner", "{\"extra\":1}")).contains("invalid_arguments");
            assertThat(ann.post("tools/call", "{\"name\":\"nothing\"}").body()).contains("-32602");
            assertThat(ann.post("tools/call", "{\"name\":\"owner\",\"arguments\":[]}")
                            .body())
                    .contains("-32602");
            assertThat(ann.with("Origin", "https://evil.example")
                            .post("tools/list", "{}")
                            .statusCode())
                    .isEqualTo(403);
            assertThat(ann.with("Origin", McpApps.url(context)).names()).isNotEmpty();
            assertThat(ann.post("tools/list", "{\"a\":\"" + "x".repeat(100_000) + "\"}")
                            .statusCode())
                    .isEqualTo(413);
        });
    }

    @Test
    void callerWithoutUserOrSessionOwnsNothing(@TempDir Path directory) {
        server.withPropertyValues(
                        "agent.tools.artifacts.enabled=true",
                        "agent.tools.artifacts.directory=" + directory.resolve("artifacts"),
                        "agent.tools.overrides.owner.rate-limit=1/1h")
                .run(context -> {
                    Wire nobody = Wire.to(context).speaking(Wire.STATELESS);
                    assertThat(nobody.text("owner", "{}")).isEqualTo("nobody");
                    assertThat(Wire.to(context).open().text("owner", "{}")).contains("rate_limited");
                    assertThat(nobody.as("ann").text("owner", "{}")).isEqualTo("user:ann");

                    tools(context)
                            .register(tool("wipe").requiresConfirmation(true).build());
                    assertThat(nobody.text("wipe", "{}")).contains("confirmation_denied");
                    assertThat(context.getBean(ToolApprovals.class).pending()).isEmpty();

                    assertThat(nobody.text("dump", "{}")).contains("truncated").doesNotContain("artifact");
                    String applicationsOwn =
                            tools(context).call("dump", "{}").artifactId().orElseThrow();
                    assertThat(nobody.text("read_artifact", "{\"id\":\"" + applicationsOwn + "\"}"))
                            .startsWith("{\"error\"");

                    String anns = Pattern.compile("[0-9a-f]{32}")
                            .matcher(nobody.as("ann").text("dump", "{}"))
                            .results()
                            .findFirst()
                            .orElseThrow()
                            .group();
                    assertThat(nobody.as("ann").text("read_artifact", "{\"id\":\"" + anns + "\"}"))
                            .contains("hay");
                });
    }

    @Test
    void listenerHearsOfChangesUntilShutdown() {
        server.run(context -> {
            Iterator<JsonNode> heard = Wire.messages(Wire.to(context).speaking(Wire.STATELESS).stream(
                                    "subscriptions/listen", "{\"notifications\":{\"toolsListChanged\":true}}")
                            .body())
                    .iterator();
            assertThat(heard.next().get("method").asString()).endsWith("acknowledged");

            tools(context).register(tool("late").build());
            assertThat(heard.next().get("method").asString()).isEqualTo("notifications/tools/list_changed");

            context.getBean(StatelessServer.class).stop();
            assertThat(heard.next().has("result")).isTrue();
            assertThat(heard.hasNext()).isFalse();
        });
    }

    private static ToolDefinition.Builder tool(String name) {
        return ToolDefinition.builder(name)
                .description("Comes late")
                .toolset("desk")
                .handler((arguments, context) -> "ok");
    }
}
