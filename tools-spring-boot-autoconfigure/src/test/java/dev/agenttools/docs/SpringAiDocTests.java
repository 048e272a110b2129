package dev.agenttools.docs;

import static dev.agenttools.springai.Script.calls;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.springai.Clients;
import dev.agenttools.springai.Script;
import dev.agenttools.springai.SpringAiTools;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.function.FunctionToolCallback;

class SpringAiDocTests {

    @Test
    void aClientCallsToolsForTheRequestsUser() {
        Script model = new Script(calls("myOrders", "{}"));
        Clients.runner(model, Orders.class).run(application -> {
            ChatClient.Builder builder = application.getBean(ChatClient.Builder.class);
            ToolRegistry tools = tools(application);

            ChatClient client = builder.defaultTools(SpringAiTools.callbacks(tools.inCategory("orders")))
                    .build();

            ToolExecutionContext context =
                    ToolExecutionContext.builder().userId("alice").build();
            String answer = client.prompt("Where is my order?")
                    .toolContext(SpringAiTools.toolContext(context))
                    .call()
                    .content();

            assertThat(answer).isEqualTo("Done");
            assertThat(model.responses()).containsExactly("\"Orders of alice\"");
        });
    }

    @Test
    void aClientOfOnesOwnAnswersAnUnknownName() {
        Script model = new Script(calls("myOrder", "{}"));
        runner(Orders.class).run(application -> {
            ChatClient client = ChatClient.builder(model)
                    .defaultAdvisors(SpringAiTools.advisors())
                    .build();

            client.prompt("Go")
                    .tools(SpringAiTools.callbacks(tools(application)))
                    .call()
                    .content();

            assertThat(model.responses()).singleElement().asString().contains("unknown_tool");
        });
    }

    @Test
    void aCallbackBecomesATool() {
        runner().run(application -> {
            ToolRegistry tools = tools(application);
            ToolCallback callback = FunctionToolCallback.builder("hours", () -> "9 to 5")
                    .description("Gives the opening hours")
                    .build();

            tools.register(SpringAiTools.definition(callback)
                    .readOnly(true)
                    .timeout("5s")
                    .build());

            assertThat(content(tools.call("hours", "{}"))).isEqualTo("9 to 5");
        });
    }

    static class Orders {

        @AgentTool(description = "Lists the caller's orders", category = "orders", readOnly = true)
        public String myOrders(ToolExecutionContext context) {
            return "Orders of " + context.userId();
        }
    }
}
