package dev.agenttools.docs;

import static dev.agenttools.springai.Script.calls;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.springai.Script;
import dev.agenttools.springai.ToolLoop;
import org.junit.jupiter.api.Test;

class ToolLoopDocTests {

    @Test
    void aRunPausesForAnApprovalAndResumes() {
        runner(Refunds.class).run(application -> {
            ToolRegistry tools = tools(application);
            ToolApprovals approvals = application.getBean(ToolApprovals.class);
            Script model = new Script(calls("refund", "{\"order\":\"A-1\"}"));

            ToolLoop loop = ToolLoop.builder(model).maxTurns(6).build();
            ToolExecutionContext context =
                    ToolExecutionContext.builder().userId("alice").build();

            ToolLoop.Result result = loop.run("Please refund order A-1", tools, context);

            assertThat(result.status()).isEqualTo(ToolLoop.Status.WAITING_FOR_APPROVAL);

            approvals.approve(result.approvalIds().get(0));
            ToolLoop.Result resumed = loop.run(result.messages(), tools, context);

            assertThat(resumed.status()).isEqualTo(ToolLoop.Status.COMPLETED);
            assertThat(model.responses()).containsExactly("\"Refunded A-1\"");
        });
    }

    static class Refunds {

        @AgentTool(description = "Refunds an order", requiresConfirmation = true)
        public String refund(String order) {
            return "Refunded " + order;
        }
    }
}
