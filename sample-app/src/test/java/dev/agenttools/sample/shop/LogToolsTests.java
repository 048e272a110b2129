package dev.agenttools.sample.shop;

import static dev.agenttools.test.ToolResultAssert.assertThat;

import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.test.AgentToolTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

@AgentToolTest(tools = LogTools.class, properties = "agent.tools.artifacts.directory=target/artifacts")
class LogToolsTests {

    @Autowired
    private ToolRegistry tools;

    @Test
    void whatWasCutFromTheLogCanBeSearched() {
        ToolResult log = tools.call("readLog", "{}");
        assertThat(log).hasArtifact().hasContentNotContaining("PK-1002");

        assertThat(search(log, "ERROR")).hasContentContaining("12345:", "PK-1002");
    }

    @Test
    void keyIsInNeitherThePreviewNorTheArtifact() {
        ToolResult log = tools.call("readLog", "{}");
        for (ToolResult result : new ToolResult[] {log, search(log, "Payment")}) {
            assertThat(result).hasContentContaining("retrying with [REDACTED").hasContentNotContaining("sk_live");
        }
    }

    private ToolResult search(ToolResult log, String pattern) {
        String id = log.artifactId().orElseThrow();
        return tools.call("search_artifact", "{\"id\": \"%s\", \"pattern\": \"%s\"}".formatted(id, pattern));
    }
}
