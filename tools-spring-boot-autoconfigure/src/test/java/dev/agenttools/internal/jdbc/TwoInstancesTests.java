package dev.agenttools.internal.jdbc;

import static dev.agenttools.ToolErrorCode.CONFIRMATION_DENIED;
import static dev.agenttools.ToolErrorCode.CONFIRMATION_REQUIRED;
import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.ToolErrorCode.RATE_LIMITED;
import static dev.agenttools.internal.jdbc.SharedTools.order;
import static dev.agenttools.internal.jdbc.SharedTools.range;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class TwoInstancesTests {

    private static final ToolExecutionContext ALICE = user("alice");

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    private final ApplicationContextRunner application = database.application(SharedTools.class)
            .withPropertyValues("agent.tools.overrides.quote.rate-limit=5/1d", "agent.tools.jdbc.timeout=30s");

    @Test
    void approvalSurvivesARestartAndRunsOnceOnAllInstances() {
        application.run(gone -> failure(tools(gone).call("refund", order(1), ALICE), CONFIRMATION_REQUIRED));
        application.run(gone -> approveThePending(gone));

        application.run(one -> application.run(two -> {
            assertThat(race(one, two, "refund", order(1)))
                    .filteredOn(ToolResult::isError)
                    .hasSize(15)
                    .allSatisfy(result -> failure(result, CONFIRMATION_REQUIRED));
            assertThat(runs(one) + runs(two)).isOne();
        }));
    }

    @Test
    void denialOnOneInstanceHoldsOnTheOtherAndNoSecretIsStored() {
        String secret = "ghp_" + "a1B2c3".repeat(6);
        application.run(one -> application.run(two -> {
            tools(one).call("refund", order("seven " + secret), ALICE);
            ToolApprovals approvals = two.getBean(ToolApprovals.class);
            approvals.deny(approvals.pending().get(0).id(), "It holds " + secret);

            assertThat(failure(tools(one).call("refund", order("seven " + secret), ALICE), CONFIRMATION_DENIED))
                    .contains("It holds");
            assertThat(database.jdbc()
                            .sql("SELECT * FROM agent_tools_approval")
                            .query()
                            .singleRow()
                            .toString())
                    .contains("seven")
                    .doesNotContain(secret);
        }));
    }

    @Test
    void limitHoldsForBothInstancesTogetherAndForEachOwner() {
        application.run(one -> application.run(two -> {
            assertThat(race(one, two, "quote", "{}"))
                    .filteredOn(ToolResult::isError)
                    .hasSize(11)
                    .allSatisfy(result -> failure(result, RATE_LIMITED));
            assertThat(content(tools(two).call("quote", "{}", user("bob\0" + "b".repeat(10_000)))))
                    .isEqualTo("quoted");
        }));
    }

    @Test
    void artifactOfOneInstanceIsReadOnTheOtherByItsOwnerAlone() {
        application.run(one -> application.run(two -> {
            String id = tools(one)
                    .call("report", range(0, 5_000), ALICE)
                    .artifactId()
                    .orElseThrow();
            String search = "{\"id\":\"" + id + "\",\"pattern\":\"1000004321\"}";

            assertThat(content(tools(two).call("search_artifact", search, ALICE)))
                    .contains("4322:line 1000004321");
            failure(tools(two).call("search_artifact", search, user("bob")), EXECUTION_ERROR);
        }));
    }

    @Test
    void rollbackOfTheOnlyConnectionRevivesNoApprovalAndNoPermit() {
        application
                .withPropertyValues(
                        "spring.datasource.hikari.maximum-pool-size=1", "agent.tools.overrides.quote.rate-limit=1/1d")
                .run(context -> {
                    tools(context).call("refund", order(1), ALICE);
                    approveThePending(context);

                    new TransactionTemplate(context.getBean(PlatformTransactionManager.class))
                            .executeWithoutResult(transaction -> {
                                content(tools(context).call("refund", order(1), ALICE));
                                context.getBean(SharedTools.class).quote();
                                transaction.setRollbackOnly();
                            });

                    failure(tools(context).call("refund", order(1), ALICE), CONFIRMATION_REQUIRED);
                    failure(tools(context).call("quote", "{}"), RATE_LIMITED);
                });
    }

    private static void approveThePending(ApplicationContext context) {
        ToolApprovals approvals = context.getBean(ToolApprovals.class);
        assertThat(approvals.pending()).singleElement().matches(request -> approvals.approve(request.id()));
    }

    private static List<ToolResult> race(ApplicationContext one, ApplicationContext two, String tool, String arguments)
            throws Exception {
        AtomicInteger turn = new AtomicInteger();
        return Together.run(
                16, () -> tools(turn.getAndIncrement() % 2 == 0 ? one : two).call(tool, arguments, ALICE));
    }

    private static int runs(ApplicationContext context) {
        return context.getBean(SharedTools.class).runs();
    }
}
