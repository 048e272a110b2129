package dev.agenttools.internal.approval;

import dev.agenttools.PendingApproval;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Keeps approvals in this instance's memory, within a quarter of the heap. The monitor makes each operation atomic. */
public final class LocalApprovalStore implements ApprovalStore {

    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 4;

    /** About what an entry's keys and nodes take, with the longest decision that it may get. */
    private static final int ENTRY_BYTES = 1_000 + 4 * Decision.LONGEST_TEXT;

    private final Map<String, Entry> byKey = new HashMap<>();
    private final Map<String, Entry> pendingById = new LinkedHashMap<>();
    private final Map<String, Integer> pendingPerOwner = new HashMap<>();
    private final NavigableSet<Entry> byExpiry =
            new TreeSet<>(Comparator.comparing(Entry::expiresAt).thenComparing(Entry::key));
    private long bytes;

    @Override
    public synchronized Optional<Entry> claim(Entry request, int maxPending, int maxPendingPerOwner) {
        expire(request.request().requestedAt());
        Entry known = byKey.get(request.key());
        if (known != null) {
            if (known.decision() != null && known.decision().approved()) {
                remove(known);
            }
            return Optional.of(known);
        }
        if (pendingById.size() >= maxPending
                || pendingPerOwner.getOrDefault(request.owner(), 0) >= maxPendingPerOwner
                || bytes + bytesOf(request) > MOST_BYTES) {
            return Optional.empty();
        }
        add(request);
        return Optional.of(request);
    }

    @Override
    public synchronized void restore(Entry approved, Instant now) {
        expire(now);
        Entry newer = byKey.get(approved.key());
        if (newer == null) {
            add(approved);
        } else if (newer.decision() == null) {
            remove(newer);
            add(approved);
        }
    }

    @Override
    public synchronized boolean decide(String id, Decision decision, Instant now) {
        expire(now);
        Entry pending = pendingById.get(id);
        if (pending == null) {
            return false;
        }
        remove(pending);
        add(new Entry(pending.key(), pending.owner(), pending.request(), decision));
        return true;
    }

    @Override
    public synchronized List<PendingApproval> pending(Instant now) {
        expire(now);
        return pendingById.values().stream()
                .map(Entry::request)
                .sorted(Comparator.comparing(PendingApproval::requestedAt))
                .toList();
    }

    @Override
    public synchronized void forget(String toolName, Instant until) {
        byKey.values().stream()
                .filter(entry -> entry.request().toolName().equals(toolName)
                        && !entry.request().requestedAt().isAfter(until))
                .toList()
                .forEach(this::remove);
    }

    private void expire(Instant now) {
        while (!byExpiry.isEmpty() && !byExpiry.first().expiresAt().isAfter(now)) {
            remove(byExpiry.first());
        }
    }

    private static long bytesOf(Entry entry) {
        PendingApproval request = entry.request();
        return ENTRY_BYTES
                + Stream.of(request.arguments(), request.tenantId(), request.userId(), request.conversationId())
                        .mapToLong(text -> text == null ? 0 : 2L * text.length())
                        .sum();
    }

    private void add(Entry entry) {
        byKey.put(entry.key(), entry);
        byExpiry.add(entry);
        bytes += bytesOf(entry);
        if (entry.decision() == null) {
            pendingById.put(entry.request().id(), entry);
            pendingPerOwner.merge(entry.owner(), 1, Integer::sum);
        }
    }

    private void remove(Entry entry) {
        byKey.remove(entry.key());
        byExpiry.remove(entry);
        bytes -= bytesOf(entry);
        if (entry.decision() == null) {
            pendingById.remove(entry.request().id());
            pendingPerOwner.computeIfPresent(entry.owner(), (owner, count) -> count == 1 ? null : count - 1);
        }
    }
}
