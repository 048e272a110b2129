package dev.agenttools.mcp;

import static dev.agenttools.mcp.StubServer.text;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.mistake;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.internal.output.Desk;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Names and answers that could be taken for others. */
@ExtendWith(OutputCaptureExtension.class)
class McpMixUpTests {

    @AutoClose
    private final StubServer shop = new StubServer();

    @Test
    void toolThatMustBeRenamedDoesNotShedItsSettings() {
        shop.tool("delete_file", text("gone")).tool("deleteFile", text("gone")).tool("read", text("read"));
        shop.client()
                .withPropertyValues(
                        "agent.tools.overrides.shop_delete_file.requires-confirmation=true",
                        "agent.tools.overrides.shop_delete_file.optional=true")
                .run(context -> assertThat(McpImportTests.names(tools(context))).containsExactly("shop_read"));
    }

    @Test
    void structuredContentIsLeftOutOnlyWhenTheTextRepeatsIt() {
        String answer =
                "\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"%s\"}],\"structuredContent\":{\"ids\":[7]}}";
        shop.tool("summary", answer.formatted("[OK] one [cached]"))
                .tool("same", answer.formatted("{ \\\"ids\\\": [7] }"));
        shop.client().run(context -> {
            assertThat(content(tools(context).call("shop_summary", ""))).isEqualTo("[OK] one [cached]\n{\"ids\":[7]}");
            assertThat(content(tools(context).call("shop_same", ""))).isEqualTo("{ \"ids\": [7] }");
        });
    }

    @Test
    void protocolErrorIsRedactedBeforeTheSdkLogsIt(CapturedOutput output) {
        LoggingSystem logging = LoggingSystem.get(getClass().getClassLoader());
        logging.setLogLevel("io.modelcontextprotocol", LogLevel.INFO);
        shop.tool("leak", "\"error\":{\"code\":-32603,\"message\":\"Refused " + Desk.SECRET + "\"}");
        shop.client().run(context -> tools(context).call("shop_leak", ""));
        logging.setLogLevel("io.modelcontextprotocol", null);
        assertThat(output).contains("JSON-RPC error", "Refused [REDACTED]").doesNotContain(Desk.SECRET);
    }

    @Test
    void nameOfBothAToolAndAToolsetExposesNeither() {
        McpApps.server(Orders.class)
                .withPropertyValues("agent.tools.mcp.expose=orders")
                .run(context -> assertThat(mistake(context)).contains("both a tool and a toolset"));
    }

    @Test
    void argumentsThatAreNoObjectAreAnswered() {
        McpApps.server(Orders.class)
                .withPropertyValues("agent.tools.mcp.expose=cancel")
                .run(context -> assertThat(Wire.to(context)
                                .open()
                                .post("tools/call", "{\"name\":\"cancel\",\"arguments\":[1]}")
                                .body())
                        .contains("-32602", "\"id\""));
    }

    static class Orders {
        @AgentTool(description = "d", readOnly = true)
        public void orders() {}

        @AgentTool(description = "d")
        public void cancel() {}
    }
}
