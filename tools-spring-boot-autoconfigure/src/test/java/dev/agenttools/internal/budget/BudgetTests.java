package dev.agenttools.internal.budget;

import static dev.agenttools.ToolErrorCode.CANCELLED;
import static dev.agenttools.ToolErrorCode.CONFIRMATION_REQUIRED;
import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.mistake;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolException;
import dev.agenttools.ToolResult;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class BudgetTests extends BudgetContract {

    @Override
    protected ApplicationContextRunner application() {
        return runner(Refunds.class);
    }

    @Test
    void shareComesBackWhenACancelledCallEndsWithoutEffect() {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        application().run(context -> {
            tools(context)
                    .register(ToolDefinition.builder("pay")
                            .description("Pays")
                            .setting("budget.limit", 1)
                            .setting("budget.per", "1d")
                            .handler((arguments, caller) -> {
                                started.countDown();
                                awaitIgnoringInterrupts(release);
                                throw new ToolException("Declined.");
                            })
                            .build());
            CompletableFuture<ToolResult> first = new CompletableFuture<>();
            Thread thread = new Thread(() -> first.complete(tools(context).call("pay", "{}", ANN)));
            thread.start();
            await(started);
            thread.interrupt();
            failure(first.join(), CANCELLED);
            failure(
                    tools(context)
                            .call(
                                    "pay",
                                    "{}",
                                    ANN.toBuilder().conversationId("2").build()),
                    CONFIRMATION_REQUIRED);

            release.countDown();
            Awaitility.await().untilAsserted(() -> failure(tools(context).call("pay", "{}", ANN), EXECUTION_ERROR));
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum=total   | has no argument 'total'
            limit=1,000 | is no limit
            limit=-5    | is no limit
            per=1       | is no period
            per=monthly | is no period
            per=none    | is incomplete
            """)
    void mistakeStopsStartUp(String setting, String problem) {
        application()
                .withPropertyValues(DAILY)
                .withPropertyValues("agent.tools.overrides.refund.budget." + setting)
                .run(context -> assertThat(mistake(context)).contains(problem, "agent.tools.overrides.refund.budget."));
    }
}
