package dev.agenttools.internal.jdbc;

import static dev.agenttools.ToolErrorCode.CONFIRMATION_REQUIRED;
import static dev.agenttools.ToolErrorCode.UNAVAILABLE;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import dev.agenttools.internal.budget.BudgetContract;
import dev.agenttools.internal.budget.Refunds;
import dev.agenttools.support.ManualClock;
import dev.agenttools.support.Race;
import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

class SharedBudgetTests extends BudgetContract {

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    @Override
    protected ApplicationContextRunner application() {
        return database.application(Refunds.class).withPropertyValues("agent.tools.jdbc.timeout=30s");
    }

    @Test
    void limitIsExactOnTwoInstancesAndThroughARestart() {
        ApplicationContextRunner application = application().withPropertyValues(DAILY);
        application.run(one -> application.run(two -> {
            for (int round = 0; round < 5; round++) {
                ToolExecutionContext owner = user("user" + round);
                assertThat(Race.of(16, i -> tools(i % 2 == 0 ? one : two).call("refund", order("o" + i, "99"), owner)))
                        .filteredOn(ToolResult::isError)
                        .hasSize(11)
                        .allSatisfy(result -> failure(result, CONFIRMATION_REQUIRED));
            }
        }));
        application.run(restarted -> {
            failure(tools(restarted).call("refund", order("a", "6"), user("user0")), CONFIRMATION_REQUIRED);
            content(tools(restarted).call("refund", order("a", "5"), user("user0")));
        });
    }

    @Test
    void callersRollbackGivesTheShareOfAnAtomicWriteBack() {
        database.application(AtomicRefunds.class)
                .withPropertyValues(DAILY)
                .withPropertyValues("agent.tools.jdbc.timeout=30s")
                .run(context -> {
                    AtomicRefunds refunds = context.getBean(AtomicRefunds.class);
                    TransactionTemplate transaction =
                            new TransactionTemplate(context.getBean(PlatformTransactionManager.class));

                    transaction.executeWithoutResult(status -> {
                        refunds.refund(500);
                        status.setRollbackOnly();
                    });
                    transaction.executeWithoutResult(status -> refunds.refund(500));

                    assertThatThrownBy(() -> refunds.refund(1)).hasMessageContaining("not confirmed");
                });
    }

    @Test
    void callFailsClosedWithoutTheStoreAndExpiredChargesAreSwept() {
        ManualClock clock = new ManualClock();
        application()
                .withPropertyValues(DAILY)
                .withBean(Clock.class, () -> clock)
                .run(context -> {
                    content(tools(context).call("refund", order("a", "1"), ANN));
                    clock.advance(Duration.ofDays(1));
                    context.getBean(JdbcStores.class).sweep();
                    assertThat(database.count("agent_tools_charge")).isZero();

                    database.execute("DROP TABLE agent_tools_charge");
                    ToolResult result = tools(context).call("refund", order("a", "1"), ANN);
                    failure(result, UNAVAILABLE);
                    assertThat(result.attempts()).isZero();
                });
    }

    @EnableTransactionManagement(proxyTargetClass = true)
    static class AtomicRefunds {

        @AgentTool(description = "Refunds", atomic = true)
        @Transactional
        public String refund(int amount) {
            return "refunded";
        }
    }
}
