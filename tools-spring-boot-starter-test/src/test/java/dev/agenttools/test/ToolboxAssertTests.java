package dev.agenttools.test;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolRegistry;
import dev.agenttools.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@AgentToolTest(tools = OrderTools.class)
class ToolboxAssertTests {

    @MockitoBean
    OrderTools.Orders orders;

    @Autowired
    ToolRegistry tools;

    @Test
    void toolsAreAsReviewed() {
        ToolboxAssert.assertThat(tools).matchesSnapshot(Path.of("src/test/resources/tools.json"));
    }

    @Test
    void changeFailsWithItsPlace(@TempDir Path directory) throws IOException {
        Toolbox box = tools.named("ship");
        Path file = directory.resolve("tools.json");
        assertThatThrownBy(() -> ToolboxAssert.assertThat(box).matchesSnapshot(file))
                .hasMessageContaining("no snapshot");
        try {
            tools.register(ship("integer"));
            Files.writeString(file, box.snapshot());
            ToolboxAssert.assertThat(box).matchesSnapshot(file);
            tools.unregister("ship");
            tools.register(ship("string"));

            assertThatThrownBy(() -> ToolboxAssert.assertThat(box).matchesSnapshot(file))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContainingAll(
                            "- ship.inputSchema.properties.order.type: \"integer\"",
                            "+ ship.inputSchema.properties.order.type: \"string\"");
        } finally {
            tools.unregister("ship");
        }
    }

    private static ToolDefinition ship(String type) {
        return ToolDefinition.builder("ship")
                .description("Ships")
                .parameters("{\"type\":\"object\",\"properties\":{\"order\":{\"type\":\"" + type + "\"}}}")
                .handler((arguments, context) -> "shipped")
                .build();
    }
}
