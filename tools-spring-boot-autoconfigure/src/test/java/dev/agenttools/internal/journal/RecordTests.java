package dev.agenttools.internal.journal;

import static dev.agenttools.ToolErrorCode.CONFLICT;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.agenttools.JournalEntry;
import dev.agenttools.JournalQuery;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolJournal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

public class RecordTests extends JournalFixture {

    @Test
    void entrySaysWhoDidWhatAndHoldsNoSecret() {
        ToolExecutionContext caller =
                ANN.toBuilder().tenantId("acme").conversationId("c-1").build();
        run(() -> {
            tools.callAll(
                    List.of(new ToolCall(
                            "call-1",
                            "refund",
                            "{\"order_id\":\"Ä~1\",\"amount\":\"150.00\",\"password\":\"hunter-4711\"}")),
                    caller);

            assertThat(entries())
                    .singleElement()
                    .satisfies(entry -> assertThat(entry)
                            .isEqualTo(new JournalEntry(
                                    entry.id(),
                                    clock.instant(),
                                    "refund",
                                    "call-1",
                                    "acme",
                                    "ann",
                                    "c-1",
                                    "{\"orderId\":\"Ä~1\",\"amount\":150.00,\"password\":\"[REDACTED]\"}",
                                    null,
                                    "success",
                                    JournalEntry.Effect.DONE,
                                    false,
                                    1,
                                    List.of(),
                                    null,
                                    null,
                                    null,
                                    null)));
        });
    }

    @Test
    void everyRefusalIsRecordedAndAReadOnlyIfAsked() {
        run(
                () -> {
                    tools.call("menu", "{\"page\":1}", ANN);
                    tools.call("menu", "{\"page\":2}", ANN);
                    tools.call("menu", "{\"page\":\"x\",\"colour\":1}", ANN);
                    tools.call("nothing\0", "{}", ANN);
                    tools.call("order", COFFEE, ANN);
                    assertThatExceptionOfType(ToolException.class).isThrownBy(() -> till.order("tea", null, ANN));

                    assertThat(entries())
                            .extracting(JournalEntry::outcome, JournalEntry::arguments, JournalEntry::invalidFields)
                            .containsExactly(
                                    tuple("permission_denied", "{\"item\":\"tea\",\"size\":null}", List.of()),
                                    tuple("permission_denied", COFFEE, List.of()),
                                    tuple("unknown_tool", null, List.of()),
                                    tuple(
                                            "invalid_arguments",
                                            "{\"page\":\"x\",\"colour\":1}",
                                            List.of("colour", "page")),
                                    tuple("rate_limited", "{\"page\":2}", List.of()));
                },
                "overrides.menu.rate-limit=1/1d",
                "overrides.order.permissions=orders");

        run(
                () -> {
                    tools.call("menu", "{\"page\":3}", user("dan"));

                    assertThat(journal.find(JournalQuery.all().withUserId("dan"))
                                    .entries())
                            .extracting(JournalEntry::outcome)
                            .containsExactly("success");
                },
                "journal.reads=true");
    }

    @Test
    void entriesNameTheApprovalAndWhoDecidedIt() {
        run(
                () -> {
                    ToolApprovals approvals = context.getBean(ToolApprovals.class);
                    tools.call("order", COFFEE, ANN);
                    String denied = approvals.pending().get(0).id();
                    approvals.deny(denied, "No", "dave");
                    tools.call("order", COFFEE, ANN);
                    tools.call("refund", REFUND, ANN);
                    String approved = approvals.pending().get(0).id();
                    approvals.approve(approved, "carol");
                    tools.call("refund", REFUND, ANN);

                    assertThat(entries())
                            .extracting(
                                    JournalEntry::outcome,
                                    JournalEntry::approvalId,
                                    JournalEntry::approvedBy,
                                    JournalEntry::deniedBy)
                            .containsExactly(
                                    tuple("success", approved, "carol", null),
                                    tuple("confirmation_required", approved, null, null),
                                    tuple("confirmation_denied", denied, null, "dave"),
                                    tuple("confirmation_required", denied, null, null));
                },
                "toolsets.till.requires-confirmation=true");
    }

    @Test
    void editedCallHasBothVersionsAndIsStillTheWriteThatWasAskedFor() {
        ToolExecutionContext request = ANN.toBuilder().requestId("m-1").build();
        run(
                () -> {
                    ToolApprovals approvals = context.getBean(ToolApprovals.class);
                    tools.call("order", COFFEE, request);
                    approvals.approveWithChanges(approvals.pending().get(0).id(), "{\"item\":\"tea\"}", "carol");
                    content(tools.call("order", COFFEE, request));

                    assertThat(entries().get(0))
                            .extracting(JournalEntry::askedArguments, JournalEntry::arguments, JournalEntry::approvedBy)
                            .containsExactly(
                                    "{\"item\":\"coffee\",\"size\":null}", "{\"item\":\"tea\",\"size\":null}", "carol");
                    assertThat(replay(tools.call("order", COFFEE, request))).contains("tea", "receipt 1");

                    tools.call("refund", REFUND, ANN);
                    approvals.approveWithChanges(approvals.pending().get(0).id(), "{\"amount\":15}", "carol");
                    content(tools.call("refund", REFUND, ANN));

                    assertThat(failure(tools.call("refund", REFUND, ANN), CONFLICT))
                            .contains("amount");
                },
                "toolsets.till.requires-confirmation=true");
    }

    @Test
    void argumentsCanBeLeftOutForAllOrOneTool() {
        run(
                () -> {
                    tools.call("order", COFFEE, ANN);
                    tools.call("refund", REFUND, ANN);
                    tools.call("refund", "{\"orderId\":\"A-1\"}", ANN);

                    assertThat(entries())
                            .extracting(JournalEntry::arguments)
                            .containsExactly(null, null, "{\"item\":\"coffee\",\"size\":null}");
                },
                "journal.arguments=false",
                "overrides.order.journal.arguments=true");
    }

    @Test
    void findsByOwnerConversationToolOutcomeAndTimeInPages() {
        ToolExecutionContext longName = user("ü\0".repeat(5_000));
        ToolExecutionContext guest =
                ToolExecutionContext.builder().conversationId("c-1").build();
        run(() -> {
            Instant start = clock.instant();
            for (ToolExecutionContext caller : List.of(
                    ANN,
                    ANN,
                    ANN.toBuilder().tenantId("acme").conversationId("c-1").build(),
                    guest,
                    longName)) {
                tools.call("order", COFFEE, caller);
                clock.advance(Duration.ofSeconds(1));
            }
            till.then(JournalFixture::crash);
            tools.call("refund", REFUND, ANN);
            JournalQuery all = JournalQuery.all().withLimit(2);

            assertThat(secondsOf(all, start)).containsExactly(5L, 4L, 3L, 2L, 1L, 0L);
            assertThat(secondsOf(all.ownedBy(ANN), start)).containsExactly(5L, 1L, 0L);
            assertThat(secondsOf(all.ownedBy(guest), start)).containsExactly(3L);
            assertThat(secondsOf(all.ownedBy(longName), start)).containsExactly(4L);
            assertThat(secondsOf(all.withConversationId("c-1"), start)).containsExactly(3L, 2L);
            assertThat(secondsOf(all.withToolName("refund"), start)).containsExactly(5L);
            assertThat(secondsOf(all.withOutcome("EXECUTION_ERROR"), start)).containsExactly(5L);
            assertThat(secondsOf(all.withFrom(start.plusSeconds(1)).withUntil(start.plusSeconds(4)), start))
                    .containsExactly(3L, 2L, 1L);
            assertThat(secondsOf(all.withFrom(Instant.MIN).withUntil(Instant.MAX), start))
                    .hasSize(6);

            clock.advance(Duration.ofDays(1_000));
            assertThat(secondsOf(all, start))
                    .as("only the unknown outcome is kept")
                    .containsExactly(5L);
        });
    }

    private List<Long> secondsOf(JournalQuery query, Instant start) {
        ToolJournal.Page page = journal.find(query);
        assertThat(page.entries()).hasSizeLessThanOrEqualTo(query.limit());
        return Stream.concat(
                        page.entries().stream()
                                .map(entry ->
                                        Duration.between(start, entry.time()).toSeconds()),
                        page.next().stream().flatMap(next -> secondsOf(next, start).stream()))
                .toList();
    }
}
