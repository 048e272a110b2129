package dev.agenttools.internal.approval;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.PendingApproval;
import dev.agenttools.internal.approval.ApprovalStore.Decision;
import dev.agenttools.internal.approval.ApprovalStore.Entry;
import dev.agenttools.internal.support.Keys;
import dev.agenttools.support.Race;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What every {@link ApprovalStore} promises. A store's tests extend this. */
public abstract class ApprovalStoreContract {

    protected static final Duration TTL = Duration.ofMinutes(15);

    private Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    /** Returns a store on this test's storage, which starts empty. Each call is like another instance. */
    protected abstract ApprovalStore store();

    /** Lets time pass. A store is told the time, so only one that also looks at a clock has to add to this. */
    protected void advance(Duration time) {
        now = now.plus(time);
    }

    @Test
    protected void requestsAreListedUnchangedAndOldestFirst() {
        String longest = "\u00fc'\"\\".repeat(PendingApproval.LONGEST_ARGUMENTS / 4);
        PendingApproval full = new PendingApproval(
                "z", "refund", "d".repeat(5_000), longest, true, "t", "u".repeat(2_000), "c", now, now.plus(TTL));
        Entry first = claim(new Entry(Keys.of("first"), Keys.of("u"), full, null));
        advance(Duration.ofMillis(1));
        Entry second = claim(request("alice", 1));
        assertThat(first.request()).isEqualTo(full);
        assertThat(store().pending(now)).containsExactly(full, second.request());
    }

    @Test
    protected void racingRepeatsShareOnePendingEntry() throws Exception {
        List<Entry> entries = race(32, "alice", false, 100).stream()
                .map(Optional::orElseThrow)
                .distinct()
                .toList();
        assertThat(entries).hasSize(1);
        assertThat(store().pending(now)).containsExactly(entries.get(0).request());
    }

    @Test
    protected void approvalGoesToExactlyOneOf64Threads() throws Exception {
        Entry approved = decided(claim(request("alice", 0)), true);
        assertThat(store().pending(now)).isEmpty();
        assertThat(race(64, "alice", false, 100).stream().map(Optional::orElseThrow))
                .filteredOn(entry -> entry.decision() != null)
                .containsExactly(approved);
        assertThat(store().pending(now)).hasSize(1);
    }

    @Test
    protected void denialStaysUntilItExpires() {
        Entry denied = decided(claim(request("alice", 1)), false);
        assertThat(claim(request("alice", 1))).isEqualTo(denied);
        assertThat(claim(request("alice", 1))).isEqualTo(denied);
        advance(TTL);
        assertThat(claim(request("alice", 1)).decision()).isNull();
    }

    @Test
    protected void firstOfRacingDecisionsStands() throws Exception {
        String id = claim(request("alice", 1)).request().id();
        ApprovalStore store = store();
        List<Boolean> won = Race.of(16, i -> store.decide(id, decision(i % 2 == 0), now));
        assertThat(won).containsOnlyOnce(true);
        assertThat(claim(request("alice", 1)).decision()).isEqualTo(decision(won.indexOf(true) % 2 == 0));
    }

    @Test
    protected void unknownOrExpiredRequestCannotBeDecided() {
        Entry old = claim(request("alice", 1));
        for (String id : List.of("", "nothing", "' or '1'='1", "\0", "x".repeat(10_000))) {
            assertThat(store().decide(id, decision(true), now)).isFalse();
        }
        advance(TTL);
        assertThat(store().decide(old.request().id(), decision(true), now)).isFalse();
        assertThat(store().pending(now)).isEmpty();
        Entry again = request("alice", 1);
        assertThat(claim(again)).isEqualTo(again);
    }

    @Test
    protected void approvalLastsUntilItsOwnExpiry() {
        Entry first = claim(request("alice", 1));
        Entry second = claim(request("alice", 2));
        advance(TTL.minusMillis(1));
        Entry approved = decided(first, true);
        decided(second, true);
        advance(TTL.minusMillis(1));
        assertThat(claim(request("alice", 1))).isEqualTo(approved);
        advance(Duration.ofMillis(1));
        assertThat(claim(request("alice", 2)).decision()).isNull();
    }

    @Test
    protected void pendingEntriesAreBoundedPerOwnerAndInAll() throws Exception {
        assertThat(race(16, "alice", true, 5)).filteredOn(Optional::isPresent).hasSize(3);
        assertThat(race(16, "bob", true, 5)).filteredOn(Optional::isPresent).hasSize(2);
        assertThat(store().pending(now)).hasSize(5);
    }

    @Test
    protected void boundCountsNeitherRepeatsNorDecidedNorExpiredEntries() {
        Entry first = store().claim(request("alice", 1), 1, 1).orElseThrow();
        assertThat(store().claim(request("alice", 1), 1, 1)).contains(first);
        Entry approved = decided(first, true);
        assertThat(store().claim(request("alice", 2), 1, 1)).isPresent();
        assertThat(store().claim(request("alice", 1), 1, 1)).contains(approved);
        assertThat(store().claim(request("alice", 3), 1, 1)).isEmpty();
        advance(TTL);
        assertThat(store().claim(request("alice", 3), 1, 1)).isPresent();
    }

    @Test
    protected void restoredApprovalServesOnceMoreAndReplacesAPendingRepeat() {
        Entry approved = decided(claim(request("alice", 1)), true);
        store().restore(claim(request("alice", 1)), now);
        assertThat(claim(request("alice", 1))).isEqualTo(approved);
        assertThat(claim(request("alice", 1)).decision()).isNull();

        store().restore(approved, now);
        assertThat(store().pending(now)).isEmpty();
        assertThat(claim(request("alice", 1))).isEqualTo(approved);
    }

    @Test
    protected void restoredApprovalDoesNotOverruleALaterDenial() {
        decided(claim(request("alice", 1)), true);
        Entry used = claim(request("alice", 1));
        Entry denied = decided(claim(request("alice", 1)), false);
        store().restore(used, now);
        assertThat(claim(request("alice", 1))).isEqualTo(denied);
    }

    @Test
    protected void forgettingAToolRemovesItsEntriesAlone() {
        decided(claim(request("alice", 1)), true);
        claim(request("alice", 2));
        store().forget("another", now);
        store().forget("refund", now.minusSeconds(1));
        assertThat(store().pending(now)).hasSize(1);
        store().forget("refund", now);
        assertThat(store().pending(now)).isEmpty();
        assertThat(claim(request("alice", 1)).decision()).isNull();
    }

    private List<Optional<Entry>> race(int threads, String user, boolean distinct, int most) throws Exception {
        List<ApprovalStore> stores = List.of(store(), store());
        return Race.of(threads, i -> stores.get(i % 2).claim(request(user, distinct ? i : 0), most, 3));
    }

    private Entry claim(Entry request) {
        return store().claim(request, 100, 100).orElseThrow();
    }

    private Entry decided(Entry pending, boolean approved) {
        assertThat(store().decide(pending.request().id(), decision(approved), now))
                .isTrue();
        return new Entry(pending.key(), pending.owner(), pending.request(), decision(approved));
    }

    private Decision decision(boolean approved) {
        return new Decision(approved, "carol", approved ? "" : "r".repeat(Decision.LONGEST_TEXT), now.plus(TTL));
    }

    private Entry request(String user, int amount) {
        String arguments = "{\"amount\":" + amount + "}";
        PendingApproval request = new PendingApproval(
                UUID.randomUUID().toString(), "refund", "", arguments, false, null, user, null, now, now.plus(TTL));
        return new Entry(Keys.of(user, arguments), Keys.of(user), request, null);
    }
}
