package dev.agenttools.springai;

import static dev.agenttools.springai.Script.calls;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolApprovals;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.function.FunctionToolCallback;

/** The order of a batch's writes, where a client or the application hands the calls over in pieces. */
class WriteOrderTests {

    @ParameterizedTest
    @CsvSource({"true,false", "true,true", "false,false", "false,true"})
    void aWriteOfAnotherToolboxIsSkippedBehindAPendingOrDeniedOneButRunsInALaterTurn(
            boolean autoConfigured, boolean denied) {
        Script model = new Script(calls("pay", "{}", "ship", "{}"), calls("ship", "{}"));
        Clients.runner(model, Desk.class).run(context -> {
            if (denied) {
                tools(context).call("pay", "{}", user("ann"));
                ToolApprovals approvals = context.getBean(ToolApprovals.class);
                approvals.deny(approvals.pending().get(0).id(), "No");
            }

            (autoConfigured
                            ? Clients.request(context)
                            : ChatClient.create(model).prompt("Go"))
                    .tools(
                            SpringAiTools.callbacks(tools(context).named("pay")),
                            SpringAiTools.callbacks(tools(context).named("ship")))
                    .toolContext(SpringAiTools.toolContext(user("ann")))
                    .call()
                    .content();

            assertThat(model.responses().get(0)).contains(denied ? "confirmation_denied" : "confirmation_required");
            assertThat(model.responses().get(1)).contains("skipped");
            assertThat(context.getBean(Desk.class).effects()).containsExactly("ship");
        });
    }

    @Test
    void anotherLibrarysToolNeitherEndsTheOrderNorOvertakesAWaitingWrite() {
        Script model = new Script(calls("mail", "{}", "pay", "{}", "mail", "{}", "ship", "{}"));
        Clients.runner(model, Desk.class).run(context -> {
            List<String> effects = context.getBean(Desk.class).effects();
            ToolCallback mail = FunctionToolCallback.builder("mail", () -> effects.add("mail"))
                    .build();

            Clients.request(context)
                    .tools(SpringAiTools.callbacks(tools(context), user("ann")), mail)
                    .call()
                    .content();

            assertThat(effects).containsExactly("mail");
            assertThat(model.responses().subList(2, 4))
                    .allSatisfy(response -> assertThat(response).contains("skipped", "waits for approval"));
        });
    }

    @Test
    void anApprovedCallRunsThoughTheApplicationKeepsItsToolContext() {
        Clients.runner(new Script(), Desk.class).run(context -> {
            ToolCallback[] callbacks =
                    SpringAiTools.callbacks(tools(context), user("ann")).getToolCallbacks();
            ToolContext kept = new ToolContext(Map.of());
            callbacks[0].call("{}", kept);
            ToolApprovals approvals = context.getBean(ToolApprovals.class);
            approvals.approve(approvals.pending().get(0).id());

            callbacks[0].call("{}", kept);
            callbacks[1].call("{}", kept);

            assertThat(context.getBean(Desk.class).effects()).containsExactly("pay", "ship");
        });
    }

    static class Desk {

        private final List<String> effects = new CopyOnWriteArrayList<>();

        @AgentTool(description = "Pays", requiresConfirmation = true)
        public void pay() {
            effects.add("pay");
        }

        @AgentTool(description = "Ships")
        public void ship() {
            effects.add("ship");
        }

        List<String> effects() {
            return effects;
        }
    }
}
