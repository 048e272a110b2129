package dev.agenttools.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.mcp.McpApps;
import dev.agenttools.mcp.McpCallerResolver;
import dev.agenttools.mcp.Wire;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

class McpDocTests {

    @Test
    void resolverGivesACallItsTenant() {
        McpApps.server(Tenants.class, Tools.class)
                .withPropertyValues("agent.tools.mcp.expose=tenant")
                .run(context -> assertThat(Wire.to(context)
                                .with("X-Tenant-Set-By-Gateway", "acme")
                                .open()
                                .text("tenant", "{}"))
                        .isEqualTo("acme"));
    }

    static class Tenants {

        @Bean
        McpCallerResolver tenantOfTheCaller() {
            return request -> ToolExecutionContext.builder()
                    .tenantId(request.headers().firstHeader("X-Tenant-Set-By-Gateway"))
                    .build();
        }
    }

    static class Tools {

        @AgentTool(description = "Tells the caller's tenant", readOnly = true)
        public String tenant(ToolExecutionContext context) {
            return context.tenantId();
        }
    }
}
