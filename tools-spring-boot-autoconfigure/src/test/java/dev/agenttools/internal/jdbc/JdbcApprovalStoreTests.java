package dev.agenttools.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.agenttools.JdbcSettings;
import dev.agenttools.JdbcSettings.InitializeSchema;
import dev.agenttools.PendingApproval;
import dev.agenttools.internal.approval.ApprovalStore;
import dev.agenttools.internal.approval.ApprovalStore.Decision;
import dev.agenttools.internal.approval.ApprovalStore.Entry;
import dev.agenttools.internal.approval.ApprovalStoreContract;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JdbcApprovalStoreTests extends ApprovalStoreContract {

    private static final Instant NOW = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    @Override
    protected ApprovalStore store() {
        return database.instance().approvals();
    }

    @Test
    void anyTextComesBackUnchanged() {
        String odd = "a\0b \ud83d \ud83d\ude00 \\u0000 '; --";
        Entry entry = entry("id", odd + "x".repeat(100_000), NOW);
        Decision denial = new Decision(false, odd, odd, NOW.plus(TTL));

        store().claim(entry, 1, 1);
        store().decide("id", denial, NOW);

        assertThat(store().claim(entry, 1, 1)).contains(new Entry("id", "owner", entry.request(), denial));
    }

    @Test
    void requestsOfOneMillisecondAreListedAsTheyCame() {
        List<String> ids = List.of("m", "z", "a");
        ids.forEach(id -> store().claim(entry(id, "", NOW), 9, 9));

        assertThat(store().pending(NOW)).map(PendingApproval::id).isEqualTo(ids);
    }

    @Test
    void sweepRemovesTheExpiredEntriesAlone() {
        store().claim(entry("old", "", NOW.minus(TTL)), 9, 9);
        store().claim(entry("new", "", NOW), 9, 9);

        database.instance().sweep();

        assertThat(database.count("agent_tools_approval")).isOne();
        assertThat(store().pending(NOW)).hasSize(1);
    }

    @Test
    void sweepThatFailsWithAnErrorDoesNotEndTheSchedule() {
        Clock broken = mock(Clock.class);
        when(broken.instant()).thenThrow(new StackOverflowError());
        JdbcSettings settings = new JdbcSettings(InitializeSchema.ALWAYS, true, Duration.ofSeconds(30));
        JdbcStores stores =
                database.closeLater(new JdbcStores(database.pool(1), settings, broken, UnaryOperator.identity()));

        assertThatNoException().isThrownBy(stores::sweep);
    }

    static Entry entry(String id, String text, Instant at) {
        return new Entry(
                id,
                "owner",
                new PendingApproval(id, "refund", text, text, false, text, text, text, at, at.plus(TTL)),
                null);
    }
}
