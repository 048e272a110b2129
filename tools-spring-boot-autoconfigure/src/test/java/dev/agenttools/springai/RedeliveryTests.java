package dev.agenttools.springai;

import static dev.agenttools.springai.Script.calls;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.autoconfigure.SpringAiToolsAutoConfiguration;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.ToolCallingAdvisor;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.boot.autoconfigure.AutoConfigurations;

class RedeliveryTests {

    private static final ToolExecutionContext REQUEST =
            user("ann").toBuilder().requestId("m-1").build();
    private static final String COFFEE = "{\"size\":2}";

    @ParameterizedTest
    @ValueSource(strings = {"loop", "client", "client with a manager of its own"})
    void equalCallsOfOneRunEachRunAndNoneAgainWhenItIsRedelivered(String route) {
        runner(Cafe.class)
                .withConfiguration(AutoConfigurations.of(SpringAiToolsAutoConfiguration.class))
                .run(context -> {
                    for (int delivery = 0; delivery < 2; delivery++) {
                        Script model = new Script(
                                calls("order", COFFEE, "order", "{}"),
                                calls("order", "{\"size\":\"2.0\"}"),
                                calls("order", COFFEE));
                        if (!route.equals("loop")) {
                            List<Advisor> advisors = new ArrayList<>(SpringAiTools.advisors());
                            advisors.replaceAll(
                                    advisor -> advisor instanceof ToolCallingAdvisor && !route.equals("client")
                                            ? ToolCallingAdvisor.builder().build()
                                            : advisor);
                            ChatClient.builder(model)
                                    .defaultAdvisors(advisors)
                                    .build()
                                    .prompt("Go")
                                    .tools(SpringAiTools.callbacks(tools(context), REQUEST))
                                    .call()
                                    .content();
                        } else {
                            ToolLoop.create(model).run("Go", tools(context), REQUEST);
                        }

                        assertThat(model.responses().get(3)).contains("cup 3");
                        assertThat(context.getBean(Cafe.class).cups()).isEqualTo(3);
                    }
                });
    }

    @Test
    void numbersHoldThroughAPause() {
        runner(Cafe.class)
                .withPropertyValues("agent.tools.overrides.order.requires-confirmation=true")
                .run(context -> {
                    ToolLoop loop = ToolLoop.create(new Script(calls("order", COFFEE, "order", COFFEE)));
                    ToolLoop.Result result = loop.run("Go", tools(context), REQUEST);
                    while (result.status() == ToolLoop.Status.WAITING_FOR_APPROVAL) {
                        ToolApprovals approvals = context.getBean(ToolApprovals.class);
                        approvals.approve(approvals.pending().get(0).id());
                        result = loop.run(result.messages(), tools(context), REQUEST);
                    }

                    assertThat(context.getBean(Cafe.class).cups()).isEqualTo(2);
                });
    }

    static class Cafe {

        private final AtomicInteger cups = new AtomicInteger();

        int cups() {
            return cups.get();
        }

        @AgentTool
        public String order(BigDecimal size) {
            return "cup " + cups.incrementAndGet();
        }
    }
}
