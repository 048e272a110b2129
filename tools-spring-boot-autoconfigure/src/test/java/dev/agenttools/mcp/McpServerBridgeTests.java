package dev.agenttools.mcp;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.mcp.McpJson;
import dev.agenttools.support.BridgeContract;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

class McpServerBridgeTests extends BridgeContract {

    @Override
    protected ConfigurableApplicationContext start(Class<?> tools) {
        return new SpringApplicationBuilder(McpApps.Application.class, Caller.class, tools)
                .bannerMode(Banner.Mode.OFF)
                .properties(McpApps.SERVER)
                .properties("agent.tools.mcp.expose=" + TOOLSET)
                .run();
    }

    @Override
    protected Reply call(ApplicationContext application, String tool, String argumentsJson) {
        try (McpSyncClient client = McpApps.sdkClient(application).build()) {
            CallToolResult result = client.callTool(CallToolRequest.builder(tool)
                    .arguments(McpJson.SDK, argumentsJson)
                    .build());
            return new Reply(McpApps.text(result), result.isError());
        }
    }

    static class Caller {

        @Bean
        McpCallerResolver caller() {
            return request -> ToolExecutionContext.builder().userId(USER).build();
        }
    }
}
