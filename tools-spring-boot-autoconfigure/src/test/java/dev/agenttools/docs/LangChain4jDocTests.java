package dev.agenttools.docs;

import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.langchain4j.LangChain4jTools;
import dev.agenttools.langchain4j.Script;
import dev.langchain4j.invocation.InvocationParameters;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.UserMessage;
import java.util.List;
import org.junit.jupiter.api.Test;

class LangChain4jDocTests {

    @Test
    void aServiceCallsToolsForTheInvocationsUser() {
        runner(SpringAiDocTests.Orders.class).run(application -> {
            ToolRegistry tools = tools(application);
            Script model = new Script("myOrders", "{}");

            Assistant assistant = AiServices.builder(Assistant.class)
                    .chatModel(LangChain4jTools.wrap(model))
                    .toolProvider(LangChain4jTools.provider(tools))
                    .hallucinatedToolNameStrategy(LangChain4jTools.unknownToolStrategy(tools))
                    .build();

            ToolExecutionContext context =
                    ToolExecutionContext.builder().userId("alice").build();
            String answer = assistant.chat("Where is my order?", LangChain4jTools.parameters(context));

            assertThat(answer).isEqualTo("Done");
            assertThat(model.result().text()).isEqualTo("Orders of alice");
        });
    }

    @Test
    void anApprovedCallRunsOnceThoughTheModelIsToldTwice() {
        runner(ToolLoopDocTests.Refunds.class).run(application -> {
            ToolApprovals approvals = application.getBean(ToolApprovals.class);
            ToolExecutionContext context =
                    ToolExecutionContext.builder().userId("alice").build();
            refunding(tools(application)).chat("Refund A-1", LangChain4jTools.parameters(context));
            String approvalId = approvals.pending().get(0).id();
            approvals.approve(approvalId);

            for (Assistant assistant : List.of(refunding(tools(application)), refunding(tools(application)))) {
                ToolExecutionContext resumed =
                        context.toBuilder().requestId(approvalId).build();
                assistant.chat("It is approved. Go on.", LangChain4jTools.parameters(resumed));
            }

            assertThat(application.getBean(ToolLoopDocTests.Refunds.class).effects())
                    .containsExactly("refund");
            assertThat(approvals.pending()).isEmpty();
        });
    }

    private static Assistant refunding(ToolRegistry tools) {
        return AiServices.builder(Assistant.class)
                .chatModel(LangChain4jTools.wrap(new Script("refund", "{\"order\":\"A-1\"}")))
                .toolProvider(LangChain4jTools.provider(tools))
                .build();
    }

    interface Assistant {

        String chat(@UserMessage String message, InvocationParameters parameters);
    }
}
