package dev.agenttools.internal.approval;

import static dev.agenttools.ToolApprovalEvent.Type.APPROVED;
import static dev.agenttools.ToolApprovalEvent.Type.DENIED;
import static dev.agenttools.ToolApprovalEvent.Type.EXPIRED;
import static dev.agenttools.ToolApprovalEvent.Type.REQUESTED;
import static dev.agenttools.ToolApprovalEvent.Type.WITHDRAWN;
import static dev.agenttools.ToolErrorCode.CONFIRMATION_DENIED;
import static dev.agenttools.ToolErrorCode.CONFIRMATION_REQUIRED;
import static dev.agenttools.ToolErrorCode.INVALID_ARGUMENTS;
import static dev.agenttools.ToolErrorCode.PERMISSION_DENIED;
import static dev.agenttools.ToolErrorCode.RATE_LIMITED;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.agenttools.AgentTool;
import dev.agenttools.JournalQuery;
import dev.agenttools.PendingApproval;
import dev.agenttools.Secret;
import dev.agenttools.ToolApprovalEvent;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolJournal;
import dev.agenttools.ToolResult;
import dev.agenttools.support.ManualClock;
import dev.agenttools.support.Race;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;

/** What an application can rely on with either store. Where that is shared, two instances take part. */
public abstract class ApprovalsContract {

    protected static final ToolExecutionContext ALICE = user("alice");
    protected static final String REFUND = "{\"orderId\":\"A1\",\"amount\":150.00}";
    protected static final String PAY =
            "{\"amount\":9,\"password\":\"hunter2x\",\"card\":{\"holder\":\"Al\",\"code\":\"7719\"}}";

    protected final List<String> runs = new CopyOnWriteArrayList<>();
    private final List<ToolApprovalEvent> events = new CopyOnWriteArrayList<>();
    private final ManualClock clock = new ManualClock();

    protected abstract ApplicationContextRunner application();

    /** Runs a test on two instances that share the store, which for the local store are the same. */
    protected abstract void run(ApplicationContextRunner application, Instances test);

    protected ApplicationContextRunner shop(String... settings) {
        return application()
                .withBean(Shop.class, () -> new Shop(runs))
                .withBean(Clock.class, () -> clock)
                .withInitializer(context -> context.addApplicationListener(ApplicationListener.forPayload(payload -> {
                    if (payload instanceof ToolApprovalEvent event) {
                        events.add(event);
                    }
                })))
                .withPropertyValues(settings);
    }

    @Test
    protected void amountsMatchByTheirValue() {
        run(shop(), (one, two) -> {
            String id = ask(one, "refund", REFUND, ALICE);
            assertThat(ask(two, "refund", refund("150"), ALICE)).isEqualTo(id);
            assertThat(ask(two, "refund", refund("\"150.0\""), ALICE)).isEqualTo(id);
            approvals(two).approve(id);
            content(tools(one).call("refund", refund("1.5e2"), ALICE));

            approvals(two).deny(ask(one, "refund", refund("200"), ALICE), "No");
            failure(tools(two).call("refund", refund("200.0"), ALICE), CONFIRMATION_DENIED);
            assertThat(approvals(one).pending()).isEmpty();
        });
    }

    @Test
    protected void approvalKeepsToItsConversationIfItHasOne() {
        run(shop(), (one, two) -> {
            approvals(two).approve(ask(one, "refund", REFUND, in("first")));
            ask(two, "refund", REFUND, in("second"));
            approvals(two).approve(ask(two, "refund", REFUND, ALICE));
            assertThat(runs).isEmpty();

            content(tools(two).call("refund", REFUND, in("first")));
            content(tools(two).call("refund", REFUND, in("third")));
            ask(two, "refund", REFUND, in("first"));
        });
    }

    @Test
    protected void onlyAChangeOfTheArgumentsMakesARequestVoid() {
        run(shop(), (one, two) -> {
            deploy(one, "Old", "{\"description\":{\"type\":\"string\",\"description\":\"Old\"}}");
            String used = ask(one, "note", "{\"description\":\"a\"}", ALICE);
            String left = ask(one, "note", "{\"description\":\"b\"}", ALICE);

            deploy(two, "New", "{\"description\":{\"description\":\"New\",\"type\":\"string\"}}");
            assertThat(approvals(two).approve(used)).isTrue();
            content(tools(two).call("note", "{\"description\":\"a\"}", ALICE));

            deploy(two, "New", "{\"description\":{\"type\":\"integer\"}}");
            assertThat(approvals(two).pending()).isEmpty();
            assertThat(approvals(two).approve(left)).isFalse();
            assertThat(requests(two).stateOf(left)).isEqualTo(ApprovalState.VOID);
        });
    }

    @Test
    protected void toolCanSayWhoMayApprove() {
        String rule = "agent.tools.overrides.refund.approvals.";
        run(shop(rule + "approver-permissions=refunds:approve", rule + "not-by-requester=true"), (one, two) -> {
            String id = ask(one, "refund", REFUND, ALICE);
            ToolApprovals approvals = approvals(two);
            assertThat(refusal(() -> approvals.approve(id, "bob"), PERMISSION_DENIED))
                    .contains("refunds:approve");
            refusal(() -> approvals.approveWithChanges(id, "{\"amount\":1}", "bob"), PERMISSION_DENIED);
            assertThat(refusal(() -> approvals.approve(id, supervisor(" Alice")), PERMISSION_DENIED))
                    .contains("other than");
            refusal(() -> approvals.approve(id, supervisor(null)), PERMISSION_DENIED);

            tools(two).unregister("refund");
            refusal(() -> approvals.approve(id), PERMISSION_DENIED);
            assertThat(approvals.approve(id, supervisor("bob"))).isTrue();
        });
    }

    @Test
    protected void requestsAreListedByOwnerAndByTenant() {
        run(shop(), (one, two) -> {
            ToolExecutionContext north = ALICE.toBuilder().tenantId("north").build();
            String alices = ask(one, "refund", REFUND, north);
            String bobs =
                    ask(one, "refund", REFUND, north.toBuilder().userId("bob").build());
            ask(one, "refund", REFUND, ALICE.toBuilder().tenantId("northern").build());
            ask(one, "refund", REFUND, user(",\"tenant\":\"north\","));

            assertThat(approvals(two).pendingInTenant("north"))
                    .map(PendingApproval::id)
                    .containsExactly(alices, bobs);
            assertThat(approvals(two).pendingFor(ToolExecutionContext.empty())).isEmpty();
            assertThat(approvals(two).pendingFor(north)).singleElement().satisfies(request -> {
                assertThat(request.id()).isEqualTo(alices);
                assertThat(request.reason()).contains("amount > 100");
            });
        });
    }

    @Test
    protected void eachStepIsPublishedOnceAndLeavesItsState() {
        run(shop(), (one, two) -> {
            List<String> ids = List.of("101", "102", "103", "104").stream()
                    .map(amount -> ask(one, "refund", refund(amount), ALICE))
                    .toList();
            ask(two, "refund", refund("101"), ALICE);
            Race.of(4, i -> approvals(i % 2 == 0 ? one : two).approve(ids.get(0), "bob"));
            Race.of(4, i -> approvals(i % 2 == 0 ? one : two).deny(ids.get(1), "No"));
            Race.of(4, i -> requests(i % 2 == 0 ? one : two).withdraw(ids.get(2)));
            assertThat(ids)
                    .map(requests(two)::stateOf)
                    .containsExactly(
                            ApprovalState.APPROVED, ApprovalState.DENIED, ApprovalState.VOID, ApprovalState.PENDING);
            assertThat(approvals(two).pending()).hasSize(1);

            content(tools(two).call("refund", refund("101"), ALICE));
            clock.advance(Duration.ofMinutes(15));
            await().until(() -> events.size() >= 8);
            requests(one).expire();
            requests(two).expire();

            assertThat(ids)
                    .map(requests(one)::stateOf)
                    .containsExactly(
                            ApprovalState.USED, ApprovalState.DENIED, ApprovalState.VOID, ApprovalState.EXPIRED);
            assertThat(events)
                    .map(ToolApprovalEvent::type)
                    .containsExactly(REQUESTED, REQUESTED, REQUESTED, REQUESTED, APPROVED, DENIED, WITHDRAWN, EXPIRED);
            assertThat(events.subList(4, 8)).map(event -> event.request().id()).isEqualTo(ids);
            assertThat(events.get(4).decidedBy()).contains("bob");
        });
    }

    @Test
    protected void toolHasItsOwnExpiry() {
        run(shop("agent.tools.overrides.refund.approvals.ttl=2d"), (one, two) -> {
            String id = ask(one, "refund", REFUND, ALICE);
            ask(one, "pay", PAY, ALICE);
            clock.advance(Duration.ofDays(1));
            assertThat(approvals(two).pending()).map(PendingApproval::id).containsExactly(id);
            approvals(two).approve(id);
            clock.advance(Duration.ofHours(47));
            content(tools(one).call("refund", REFUND, ALICE));
        });
    }

    @Test
    protected void editedCallRunsOnceWithTheNewValuesAndSaysSo() {
        run(shop(), (one, two) -> {
            String id = ask(one, "refund", REFUND, ALICE);
            assertThat(approvals(two).approveWithChanges(id, "{\"Amount\":\"50.10\"}", "bob"))
                    .isTrue();
            assertThat(approvals(one).approveWithChanges(id, "{\"amount\":60}", "eve"))
                    .isFalse();

            List<ToolResult> results =
                    Race.of(16, i -> tools(i % 2 == 0 ? one : two).call("refund", refund("150"), ALICE));

            assertThat(runs).containsExactly("A1 50.10");
            assertThat(results)
                    .filteredOn(result -> !result.isError())
                    .singleElement()
                    .satisfies(result -> assertThat(result.content())
                            .contains("approver changed", "{\"amount\":50.10}")
                            .endsWith("]\nrefunded"));
        });
    }

    @Test
    protected void journalHasBothVersionsAndARedeliveryIsAnsweredFromIt() {
        run(shop(), (one, two) -> {
            ToolExecutionContext request = ALICE.toBuilder().requestId("r1").build();
            String id = ask(one, "refund", REFUND, request);
            approvals(two).approveWithChanges(id, "{\"amount\":50}", "bob");
            content(tools(one).call("refund", REFUND, request));

            assertThat(one.getBean(ToolJournal.class).find(JournalQuery.all()).entries())
                    .filteredOn(entry -> entry.outcome().equals("success"))
                    .singleElement()
                    .satisfies(entry -> {
                        assertThat(entry.askedArguments()).contains("\"amount\":150.00");
                        assertThat(entry.arguments()).contains("\"amount\":50");
                        assertThat(entry.approvalId()).isEqualTo(id);
                        assertThat(entry.approvedBy()).isEqualTo("bob");
                    });
            ToolResult repeat = tools(two).call("refund", REFUND, request);
            assertThat(repeat.replayed()).isTrue();
            assertThat(repeat.content()).containsOnlyOnce("{\"amount\":50}");
            assertThat(runs).containsExactly("A1 50");
        });
    }

    @Test
    protected void badEditDecidesNothing() {
        run(shop(), (one, two) -> {
            String id = ask(one, "refund", REFUND, ALICE);
            for (String bad : List.of(
                    "{\"amount\":-1}",
                    "{\"amount\":\"some\"}",
                    "{\"amount\":null}",
                    "{\"amount\":1e999999999}",
                    "{\"amont\":5}",
                    "{\"amount\":5,\"AMOUNT\":6}",
                    "{\"amount\":5} {}",
                    "{\"orderId\":\"[REDACTED]\"}",
                    "{\"orderId\":\"" + "x".repeat(70_000) + "\"}",
                    "[]",
                    "")) {
                refusal(() -> approvals(two).approveWithChanges(id, bad, "bob"), INVALID_ARGUMENTS);
            }
            assertThat(approvals(one).pending()).hasSize(1);
        });
    }

    @Test
    protected void changeThatTheToolWouldIgnoreIsRefused() {
        run(shop("agent.tools.overrides.pay.ignore-unknown-arguments=true"), (one, two) -> {
            String paid = ask(one, "pay", PAY, ALICE);
            refusal(
                    () -> approvals(two).approveWithChanges(paid, "{\"card\":{\"owner\":\"Bo\"}}", "bob"),
                    INVALID_ARGUMENTS);

            deploy(two, "Open", "{\"amount\":{\"type\":\"integer\"}}");
            String id = ask(two, "note", "{\"amount\":9}", ALICE);
            assertThat(refusal(() -> approvals(two).approveWithChanges(id, "{\"sum\":5}", "bob"), INVALID_ARGUMENTS))
                    .contains("sum");
        });
    }

    @Test
    protected void maskedValuesSurviveAnEditAndNewOnesAreNotTold() {
        run(shop(), (one, two) -> {
            String id = ask(one, "pay", PAY, ALICE);
            String form = approvals(two).pending().get(0).arguments();
            assertThat(form).doesNotContain("hunter2x", "7719");
            approvals(two).approveWithChanges(id, form.replace("\"Al\"", "\"Alice\""), "bob");
            assertThat(content(tools(one).call("pay", PAY, ALICE)))
                    .contains("Alice")
                    .doesNotContain("7719");

            approvals(two).approveWithChanges(ask(one, "pay", PAY, ALICE), "{\"password\":\"swordfish9\"}", "bob");
            assertThat(content(tools(one).call("pay", PAY, ALICE)))
                    .contains("password")
                    .doesNotContain("swordfish9");
            assertThat(runs).containsExactly("9 hunter2x Alice 7719", "9 swordfish9 Al 7719");
        });
    }

    @Test
    protected void editIsGivenBackIfTheToolNeverStartedAndItsNoticeKeepsToTheLimit() {
        String tool = "agent.tools.overrides.refund.";
        run(shop(tool + "rate-limit=1/1d", tool + "output.limit=400B"), (one, two) -> {
            content(tools(one).call("refund", refund("1"), ALICE));
            String id = ask(one, "refund", REFUND, ALICE);
            approvals(two).approveWithChanges(id, "{\"amount\":50}", "bob");
            ToolResult limited = tools(one).call("refund", REFUND, ALICE);
            failure(limited, RATE_LIMITED);
            assertThat(limited.content()).contains("approver changed");
            assertThat(requests(two).stateOf(id)).isEqualTo(ApprovalState.APPROVED);

            String padded = "{\"orderId\":\"" + "\u00e9 ".repeat(500) + "\"}";
            approvals(two).approveWithChanges(ask(one, "refund", REFUND, user("bob")), padded, "carol");
            assertThat(content(tools(one).call("refund", REFUND, user("bob"))).getBytes(UTF_8))
                    .hasSizeBetween(300, 400);
        });
    }

    @Test
    protected void javaCallerNeverRunsWithOtherValuesThanItPassed() {
        run(shop(), (one, two) -> {
            Runnable direct = () -> one.getBean(Shop.class).refund("A1", new BigDecimal(150), ALICE);
            refusal(direct, CONFIRMATION_REQUIRED);
            String id = approvals(two).pending().get(0).id();
            refusal(() -> approvals(two).approveWithChanges(id, "{\"amount\":50}", "bob"), INVALID_ARGUMENTS);
            requests(two).withdraw(id);

            approvals(two).approveWithChanges(ask(one, "refund", REFUND, ALICE), "{\"amount\":50}", "bob");
            refusal(direct, CONFIRMATION_DENIED);
            content(tools(one).call("refund", REFUND, ALICE));
            assertThat(runs).containsExactly("A1 50");
        });
    }

    protected static String ask(ApplicationContext context, String tool, String json, ToolExecutionContext caller) {
        ToolResult result = tools(context).call(tool, json, caller);
        failure(result, CONFIRMATION_REQUIRED);
        return (String) result.error().orElseThrow().details().get("approval_id");
    }

    protected static String refusal(Runnable action, ToolErrorCode code) {
        ToolException thrown = catchThrowableOfType(ToolException.class, action::run);
        assertThat(thrown).as("the refusal").isNotNull();
        assertThat(thrown.error().code()).as(thrown.getMessage()).isEqualTo(code);
        return thrown.getMessage();
    }

    protected static ToolApprovals approvals(ApplicationContext context) {
        return context.getBean(ToolApprovals.class);
    }

    private static ApprovalRequests requests(ApplicationContext context) {
        return context.getBean(ApprovalRequests.class);
    }

    private static String refund(String amount) {
        return REFUND.replace("150.00", amount);
    }

    private static ToolExecutionContext in(String conversation) {
        return ALICE.toBuilder().conversationId(conversation).build();
    }

    private static ToolExecutionContext supervisor(@Nullable String name) {
        return ToolExecutionContext.builder()
                .userId(name)
                .permissions(List.of("refunds:approve"))
                .build();
    }

    private static void deploy(ApplicationContext context, String description, String properties) {
        tools(context).unregister("note");
        tools(context)
                .register(ToolDefinition.builder("note")
                        .description(description)
                        .parameters("{\"type\":\"object\",\"properties\":" + properties + "}")
                        .requiresConfirmation(true)
                        .handler((arguments, caller) -> "noted")
                        .build());
    }

    protected interface Instances {
        void accept(ApplicationContext one, ApplicationContext two) throws Exception;
    }

    public record Card(String holder, @Secret String code) {}

    public static class Shop {
        private final List<String> runs;

        Shop(List<String> runs) {
            this.runs = runs;
        }

        @AgentTool(description = "Refund", confirmWhen = "amount > 100")
        public String refund(String orderId, @Positive BigDecimal amount, ToolExecutionContext context) {
            runs.add(orderId + " " + amount);
            return "refunded";
        }

        @AgentTool(description = "Pay", requiresConfirmation = true)
        public void pay(int amount, String password, Card card) {
            runs.add(amount + " " + password + " " + card.holder() + " " + card.code());
        }
    }
}
