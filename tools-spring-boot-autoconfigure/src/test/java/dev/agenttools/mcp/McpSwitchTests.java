package dev.agenttools.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolSwitches;
import dev.agenttools.internal.budget.Refunds;
import io.modelcontextprotocol.client.McpSyncClient;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class McpSwitchTests {

    @Test
    void serverStartsWithAnExposedToolOffAndFollowsTheSwitches() {
        McpApps.server(Refunds.class)
                .withPropertyValues(
                        "agent.tools.mcp.expose=refund,search", "agent.tools.overrides.refund.enabled=false")
                .run(context -> {
                    try (McpSyncClient client = McpApps.sdkClient(context).build()) {
                        client.initialize();
                        Supplier<List<String>> names = () -> client.listTools().tools().stream()
                                .map(tool -> tool.name())
                                .toList();
                        assertThat(names.get()).containsExactly("search");

                        context.getBean(ToolSwitches.class).disable("search", "Too dear");
                        assertThat(names.get()).isEmpty();
                        context.getBean(ToolSwitches.class).enable("search");
                        assertThat(names.get()).containsExactly("search");
                    }
                });
    }
}
