package dev.agenttools.docs;

import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolApprovals;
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

    @Test
    void aTurnIsRunAgainAfterItsApproval() {
        runner(ToolLoopDocTests.Refunds.class).run(application -> {
            ToolApprovals approvals = application.getBean(ToolApprovals.class);
            String response = """
                    {"content":[{"type":"tool_use","id":"1","name":"mail","input":{}},
                    {"type":"tool_use","id":"2","name":"refund","input":{"order":"A-1"}},
                    {"type":"tool_use","id":"3","name":"mail","input":{}}]}""";

            assertThat(waits(tools(application), user("alice"), "t-1", response))
                    .isTrue();
            approvals.approve(approvals.pending().get(0).id());
            assertThat(waits(tools(application), user("alice"), "t-1", response))
                    .isFalse();
            assertThat(waits(tools(application), user("alice"), "t-1", response))
                    .isFalse();

            assertThat(application.getBean(ToolLoopDocTests.Refunds.class).effects())
                    .containsExactly("mail", "refund", "mail");
        });
    }

    private static boolean waits(Toolbox toolbox, ToolExecutionContext context, String turnId, String response) {
        ToolFormat format = ToolFormat.ANTHROPIC;
        ToolExecutionContext turn = context.toBuilder().requestId(turnId).build();
        List<ToolResult> results = toolbox.callAll(format.calls(response), turn);
        boolean waiting = results.stream().anyMatch(result -> result.outcome().equals("confirmation_required"));
        return waiting;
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
