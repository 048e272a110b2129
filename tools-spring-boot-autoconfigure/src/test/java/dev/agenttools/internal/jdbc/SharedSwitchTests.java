package dev.agenttools.internal.jdbc;

import static dev.agenttools.ToolErrorCode.UNAVAILABLE;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.agenttools.ToolException;
import dev.agenttools.ToolSwitches;
import dev.agenttools.internal.budget.Refunds;
import dev.agenttools.support.Race;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

class SharedSwitchTests {

    private static final String SEARCH = "{\"text\":\"a\"}";

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    private final ApplicationContextRunner application =
            database.application(Refunds.class).withPropertyValues("agent.tools.jdbc.timeout=30s");

    @Test
    void switchReachesTheOtherInstanceAndSurvivesARestart() {
        application.run(one -> application.run(two -> {
            Race.of(8, i -> {
                (i % 2 == 0 ? one : two).getBean(ToolSwitches.class).disable("money", "St\u00f6rung\0");
                return true;
            });
            one.getBean(ToolSwitches.class).enable("money");
            Awaitility.await().until(() -> tools(two).find("search").isPresent());

            one.getBean(ToolSwitches.class).disable("money", "St\u00f6rung");
            Awaitility.await().until(() -> tools(two).find("search").isEmpty());
        }));
        application.run(restarted -> assertThat(failure(tools(restarted).call("search", SEARCH), UNAVAILABLE))
                .endsWith("St\u00f6rung"));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void switchesKeepTheirStateWithoutTheStore(CapturedOutput log) {
        application.run(context -> {
            ToolSwitches switches = context.getBean(ToolSwitches.class);
            switches.disable("refund", "Audit");
            database.execute("DROP TABLE agent_tools_switch");
            Awaitility.await().until(() -> log.getAll().contains("Could not read the switches"));

            assertThatThrownBy(() -> switches.enable("refund")).isInstanceOf(ToolException.class);
            assertThat(failure(tools(context).call("refund", "{}"), UNAVAILABLE))
                    .endsWith("Audit");
            content(tools(context).call("search", SEARCH));
        });
    }
}
