package dev.agenttools.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolMedia;
import dev.agenttools.ToolRegistry;
import dev.agenttools.Toolset;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.UUID;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The tools that the conformance suite asks for by name, written as an application would. */
@Import(ConformanceTools.Methods.class)
class ConformanceTools {

    @Bean
    ToolDefinition schemaKeywords() {
        return tool("json_schema_2020_12_tool").parameters("""
                {"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object",
                 "$defs": {"address": {"$anchor": "addressDef", "type": "object", "properties": {"city": {"type": "string"}}}},
                 "properties": {"address": {"$ref": "#/$defs/address"}, "phone": {"type": "string"},
                                "email": {"type": "string"}, "contactMethod": {"enum": ["phone", "email"]}},
                 "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
                 "if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]},
                 "then": {"required": ["phone"]}, "else": {"required": ["email"]},
                 "additionalProperties": false}""").build();
    }

    @Bean
    ToolDefinition argumentInAHeader() {
        return tool("test_custom_headers").parameters("""
                {"type": "object", "properties": {"region": {"type": "string", "x-mcp-header": "Region"}}}""").build();
    }

    private static ToolDefinition.Builder tool(String name) {
        return ToolDefinition.builder(name)
                .description("Answers")
                .toolset("conformance")
                .handler((arguments, context) -> "ok");
    }

    @Toolset(name = "conformance")
    static class Methods {

        private final ObjectProvider<ToolRegistry> registry;

        Methods(ObjectProvider<ToolRegistry> registry) {
            this.registry = registry;
        }

        @AgentTool(name = "test_simple_text", description = "Gives text")
        public String text() {
            return "Some text";
        }

        @AgentTool(name = "test_image_content", description = "Gives an image")
        public BufferedImage image() {
            return new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB);
        }

        @AgentTool(name = "test_audio_content", description = "Gives a sound")
        public ToolMedia audio() {
            return ToolMedia.of("audio/wav", "RIFF\0\0\0\0WAVE".getBytes(UTF_8));
        }

        @AgentTool(name = "test_embedded_resource", description = "Gives a file")
        public ToolMedia resource() {
            return ToolMedia.of("text/plain", "Some file".getBytes(UTF_8)).named("test://embedded-resource");
        }

        @AgentTool(name = "test_multiple_content_types", description = "Gives text, an image and a file")
        public List<Object> mixed() {
            return List.of(text(), image(), resource());
        }

        @AgentTool(name = "test_error_handling", description = "Fails")
        public String fail() {
            throw new ToolException("This tool always fails");
        }

        /** The suite wants all three reports, and of those within 100 ms only the latest is sent. */
        @AgentTool(name = "test_tool_with_progress", description = "Reports progress")
        public String progress(ToolExecutionContext context) throws InterruptedException {
            for (int done = 0; done <= 100; done += 50) {
                context.progress(done, 100, null);
                Thread.sleep(500);
            }
            return "Finished";
        }

        @AgentTool(name = "test_reconnection", description = "Answers on the stream that it was called on")
        public void answer() {}

        @AgentTool(name = "test_logging_tool", description = "Sends no log messages")
        public void quiet() {}

        @AgentTool(name = "test_streaming_elicitation", description = "Needs approval", requiresConfirmation = true)
        public void confirmed() {}

        @AgentTool(name = "test_trigger_tool_change", description = "Changes the list of tools")
        public void change() {
            registry.getObject().register(tool("added_" + UUID.randomUUID()).build());
        }
    }
}
