package dev.agenttools.docs;

import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.format.ToolFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class FormatsDocTests {

    static class Weather {

        @AgentTool(description = "Today's weather", readOnly = true)
        public String forecast(String city) {
            return "Rain in " + city;
        }
    }

    @Test
    void oneTurn() {
        UnaryOperator<String> provider = definitions -> {
            assertThat(definitions).contains("\"name\":\"forecast\"", "\"strict\":true");
            return """
                    {"content":[{"type":"tool_use","id":"toolu_1","name":"forecast","input":{"city":"Oslo"}}]}""";
        };

        runner(Weather.class)
                .run(context ->
                        assertThat(turn(tools(context), NOBODY, provider)).isEqualTo("""
                        [{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_1",\
                        "content":"Rain in Oslo","is_error":false}]}]"""));
    }

    private static String turn(Toolbox toolbox, ToolExecutionContext context, UnaryOperator<String> provider) {
        ToolFormat format = ToolFormat.ANTHROPIC_STRICT;
        String tools = format.definitions(toolbox.permittedTo(context));
        String response = provider.apply(tools); // your own HTTP call or SDK
        List<ToolCall> calls = format.calls(response);
        List<ToolResult> results = toolbox.callAll(calls, context);
        String messages = format.results(results);
        return messages;
    }
}
