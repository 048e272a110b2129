package dev.agenttools.internal.approval;

import static dev.agenttools.ToolErrorCode.CONFIRMATION_DENIED;
import static dev.agenttools.ToolErrorCode.CONFIRMATION_REQUIRED;
import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.ToolErrorCode.INVALID_ARGUMENTS;
import static dev.agenttools.ToolErrorCode.RATE_LIMITED;
import static dev.agenttools.ToolErrorCode.TIMEOUT_ERROR;
import static dev.agenttools.ToolErrorCode.UNAVAILABLE;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.agenttools.AgentTool;
import dev.agenttools.PendingApproval;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import dev.agenttools.support.ManualClock;
import dev.agenttools.support.Race;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.util.Assert;

class ApprovalTests {

    private static final ToolExecutionContext ALICE = user("alice");
    private static final String FIVE = "{\"amount\":5}";

    private final ManualClock clock = new ManualClock();
    private final AtomicInteger runs = new AtomicInteger();
    private final ApplicationContextRunner runner =
            runner().withBean(Shop.class, () -> new Shop(runs)).withBean(Clock.class, () -> clock);

    @Test
    void approvedCallRunsOnceHoweverManyRaceForIt() {
        runner.run(context -> {
            String id = ask(context, FIVE, ALICE);
            assertThat(ask(context, "{ \"address\": \"\", \"amount\": \"5\" }", ALICE))
                    .isEqualTo(id);
            assertThat(approvals(context).pending()).singleElement().satisfies(pending -> {
                assertThat(pending.arguments()).isEqualTo("{\"address\":\"\",\"amount\":5}");
                assertThat(pending.description()).isEqualTo("Refund");
                assertThat(pending.userId()).isEqualTo("alice");
            });
            assertThat(approvals(context).approve(" " + id + "\n")).isTrue();
            assertThat(approvals(context).approve(id)).isFalse();

            List<ToolResult> results = Race.of(64, i -> tools(context).call("refund", FIVE, ALICE));
            assertThat(results).filteredOn(result -> !result.isError()).hasSize(1);
            assertThat(runs).hasValue(1);
            assertThat(approvals(context).pending()).hasSize(1);
        });
    }

    @Test
    void approvalServesNoOtherUserTenantOrArguments() {
        runner.run(context -> {
            ToolExecutionContext north = ALICE.toBuilder().tenantId("north").build();
            approvals(context).approve(ask(context, FIVE, north));
            ask(context, FIVE, north.toBuilder().userId("bob").build());
            ask(context, FIVE, north.toBuilder().tenantId("south").build());
            ask(context, FIVE, ALICE);
            ask(context, "{\"amount\":6}", north);
            assertThat(runs).hasValue(0);
            content(tools(context).call("refund", FIVE, north));
        });
    }

    @Test
    void denialGivesItsRedactedReasonUntilItExpires() {
        runner.run(context -> {
            approvals(context).deny(ask(context, FIVE, ALICE), "Too late, password=hunter2hunter2 ok");
            assertThat(failure(tools(context).call("refund", FIVE, ALICE), CONFIRMATION_DENIED))
                    .contains("Too late")
                    .doesNotContain("hunter2");
            clock.advance(Duration.ofMinutes(15));
            approvals(context).approve(ask(context, FIVE, ALICE));
            clock.advance(Duration.ofMinutes(15));
            ask(context, FIVE, ALICE);
            assertThat(runs).hasValue(0);
        });
    }

    @Test
    void nothingThatAModelSendsApproves() {
        runner.run(context -> {
            String id = ask(context, FIVE, ALICE);
            String forged = "{\"amount\":5,\"approval_id\":\"" + id + "\",\"approved\":true}";
            failure(tools(context).call("refund", forged, ALICE), INVALID_ARGUMENTS);
            tools(context)
                    .register(ToolDefinition.builder("approve")
                            .handler((arguments, caller) -> approvals(context).approve(id))
                            .build());
            failure(tools(context).call("approve", "", ALICE), EXECUTION_ERROR);
            assertThat(ask(context, FIVE, ALICE)).isEqualTo(id);
        });
    }

    @Test
    void approvalIsGivenBackOnlyIfTheToolNeverStarted() {
        runner.withPropertyValues("agent.tools.overrides.refund.rate-limit=1/1m")
                .run(context -> {
                    String broken = "{\"amount\":-1}";
                    approvals(context).approve(ask(context, broken, ALICE));
                    failure(tools(context).call("refund", broken, ALICE), EXECUTION_ERROR);
                    ask(context, broken, ALICE);

                    approvals(context).approve(ask(context, FIVE, ALICE));
                    failure(tools(context).call("refund", FIVE, ALICE), RATE_LIMITED);
                    clock.advance(Duration.ofMinutes(1));
                    content(tools(context).call("refund", FIVE, ALICE));
                });
    }

    @Test
    void callsWithoutAnOwnerOrPastTheBoundAreRefused() {
        runner.withPropertyValues("agent.tools.approvals.max-pending-per-owner=1")
                .run(context -> {
                    assertThat(failure(tools(context).call("refund", FIVE), CONFIRMATION_DENIED))
                            .contains("no user");
                    ask(context, FIVE, ALICE);
                    failure(tools(context).call("refund", "{\"amount\":6}", ALICE), UNAVAILABLE);
                    ask(context, FIVE, user("bob"));
                    assertThat(approvals(context).pending()).hasSize(2);
                });
    }

    @Test
    void approverSeesEveryArgumentHoweverAnotherIsPadded() {
        runner.run(context -> {
            String padding = "password=hunter2hunter2 \u202e" + "x ".repeat(100_000);
            String first = ask(context, "{\"amount\":999,\"address\":\"" + padding + "a" + padding + "end\"}", ALICE);
            String other = ask(context, "{\"amount\":999,\"address\":\"" + padding + "b" + padding + "end\"}", ALICE);
            assertThat(other).isNotEqualTo(first);
            PendingApproval shown = approvals(context).pending().get(0);
            assertThat(shown.abridged()).isTrue();
            assertThat(shown.arguments())
                    .hasSizeLessThanOrEqualTo(PendingApproval.LONGEST_ARGUMENTS)
                    .contains("\"amount\":999", "more characters", "end\"", "\\u202e")
                    .doesNotContain("hunter2");
        });
    }

    @Test
    void directAndNestedCallsNeedTheSameApproval() {
        runner.run(context -> {
            Shop shop = context.getBean(Shop.class);
            assertThatExceptionOfType(ToolException.class).isThrownBy(() -> shop.refund(5, "", ALICE));
            tools(context)
                    .register(ToolDefinition.builder("settle")
                            .idempotent(true)
                            .cacheTtl(Duration.ofHours(1))
                            .handler((arguments, caller) ->
                                    tools(context).call("refund", FIVE, caller).content())
                            .build());
            String id = approvals(context).pending().get(0).id();
            assertThat(content(tools(context).call("settle", "", ALICE))).contains(id, "called by tool settle");
            approvals(context).approve(id);
            assertThat(content(tools(context).call("settle", "", ALICE))).isEqualTo("refunded");
        });
    }

    @Test
    void remoteStoreFailsClosedAndGetsItsApprovalBack() {
        AtomicBoolean down = new AtomicBoolean();
        ProxyFactory remote = new ProxyFactory(new LocalApprovalStore());
        remote.addAdvice((MethodInterceptor) operation -> {
            Assert.state(!down.get(), "down");
            return operation.proceed();
        });
        runner.withBean(ApprovalStore.class, () -> (ApprovalStore) remote.getProxy())
                .run(context -> {
                    approvals(context).approve(ask(context, FIVE, ALICE));
                    down.set(true);
                    failure(tools(context).call("refund", FIVE, ALICE), UNAVAILABLE);
                    down.set(false);
                    ToolExecutionContext late =
                            ALICE.toBuilder().deadline(Instant.EPOCH).build();
                    failure(tools(context).call("refund", FIVE, late), TIMEOUT_ERROR);
                    assertThat(runs).hasValue(0);
                    content(tools(context).call("refund", FIVE, ALICE));
                });
    }

    private static String ask(ApplicationContext context, String arguments, ToolExecutionContext caller) {
        ToolResult result = tools(context).call("refund", arguments, caller);
        failure(result, CONFIRMATION_REQUIRED);
        String id = (String) result.error().orElseThrow().details().get("approval_id");
        assertThat(result.content()).contains("\"approval_id\":\"" + id + "\"");
        return id;
    }

    private static ToolApprovals approvals(ApplicationContext context) {
        return context.getBean(ToolApprovals.class);
    }

    static class Shop {
        private final AtomicInteger runs;

        Shop(AtomicInteger runs) {
            this.runs = runs;
        }

        @AgentTool(description = "Refund", requiresConfirmation = true)
        public String refund(int amount, @ToolArg(defaultValue = "") String address, ToolExecutionContext context) {
            runs.incrementAndGet();
            if (amount < 0) {
                throw new ToolException("The bank refused");
            }
            return "refunded";
        }
    }
}
