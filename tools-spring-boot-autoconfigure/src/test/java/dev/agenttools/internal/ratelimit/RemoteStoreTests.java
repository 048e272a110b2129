package dev.agenttools.internal.ratelimit;

import static dev.agenttools.ToolErrorCode.CONFIRMATION_REQUIRED;
import static dev.agenttools.ToolErrorCode.RATE_LIMITED;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolResult;
import dev.agenttools.internal.approval.ApprovalStore;
import dev.agenttools.internal.approval.LocalApprovalStore;
import dev.agenttools.internal.support.Keys;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.ApplicationContext;

/** Guards whose state is in another process. */
class RemoteStoreTests {

    private final List<Thread> askedOn = new CopyOnWriteArrayList<>();

    @Test
    void asynchronousCallerDoesNotWaitForTheRateLimitStore() {
        runner(Desk.class)
                .withPropertyValues("agent.tools.overrides.ping.rate-limit=1/1m")
                .withBean(RateLimitStore.class, () -> (key, limit) -> {
                    askedOn.add(Thread.currentThread());
                    return Duration.ofSeconds(1);
                })
                .run(context -> failure(callAsync(context, "ping"), RATE_LIMITED));
        assertThat(askedOn).singleElement().isNotSameAs(Thread.currentThread());
    }

    @Test
    void asynchronousCallerDoesNotWaitForTheApprovalStore() {
        ProxyFactory remote = new ProxyFactory(new LocalApprovalStore());
        remote.addAdvice((MethodInterceptor) operation -> {
            if (operation.getMethod().getName().equals("claim")) {
                askedOn.add(Thread.currentThread());
            }
            return operation.proceed();
        });
        runner(Desk.class)
                .withBean(ApprovalStore.class, () -> (ApprovalStore) remote.getProxy())
                .run(context -> failure(callAsync(context, "refund"), CONFIRMATION_REQUIRED));
        assertThat(askedOn).singleElement().isNotSameAs(Thread.currentThread());
    }

    @ParameterizedTest
    @CsvSource({"PT0.001S, Wait 1 second before", "PT1S, Wait 1 second before", "PT1.001S, Wait 2 seconds before"})
    void waitThatTheStoreNamesIsRoundedUpToSeconds(Duration wait, String advice) {
        runner(Desk.class)
                .withPropertyValues("agent.tools.overrides.ping.rate-limit=1/1m")
                .withBean(RateLimitStore.class, () -> (key, limit) -> wait)
                .run(context -> assertThat(failure(callAsync(context, "ping"), RATE_LIMITED))
                        .contains(advice));
    }

    @Test
    void keysStayAsEarlierVersionsStoredThem() {
        assertThat(Keys.of("refund", "alice"))
                .isEqualTo("d89339ad6e6c1588cdcd774a4c32d87565ed7d29ddc1966099e290eb7695c825");
    }

    private static ToolResult callAsync(ApplicationContext context, String tool) {
        return tools(context)
                .callAsync(new ToolCall("", tool, ""), user("alice"))
                .join();
    }

    static class Desk {

        @AgentTool(description = "Ping")
        public void ping() {}

        @AgentTool(description = "Refund", requiresConfirmation = true)
        public void refund() {}
    }
}
