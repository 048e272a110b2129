package dev.agenttools.internal.journal;

import dev.agenttools.JournalEntry;
import dev.agenttools.JournalQuery;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolJournal;
import dev.agenttools.internal.journal.JournalRow.State;
import dev.agenttools.internal.security.SpringSecurity;
import dev.agenttools.internal.support.EntryIds;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The journal as the application sees it. */
record JournalReader(Journal journal, Consumer<String> undone) implements ToolJournal {

    @Override
    public Page find(JournalQuery query) {
        JournalQuery asStored = query.withTenantId(EntryDraft.fit(query.tenantId()))
                .withUserId(EntryDraft.fit(query.userId()))
                .withConversationId(EntryDraft.fit(query.conversationId()));
        List<JournalEntry> found = journal.access().use(store -> find(store, asStored));
        if (found.size() <= query.limit()) {
            return new Page(found, Optional.empty());
        }
        List<JournalEntry> page = List.copyOf(found.subList(0, query.limit()));
        return new Page(
                page, Optional.of(query.withOlderThan(page.get(page.size() - 1).id())));
    }

    @Override
    public List<JournalEntry> unresolved() {
        return find(JournalQuery.unresolved().withLimit(JournalQuery.LARGEST_PAGE))
                .entries();
    }

    @Override
    public boolean resolve(String id, boolean tookEffect) {
        String user = SpringSecurity.complete(ToolExecutionContext.empty()).userId();
        return resolve(id, tookEffect, Objects.requireNonNullElse(user, ""));
    }

    @Override
    public boolean resolve(String id, boolean tookEffect, String resolvedBy) {
        String wanted = id.strip().toLowerCase(Locale.ROOT);
        JournalEntry.Effect effect = tookEffect ? JournalEntry.Effect.DONE : JournalEntry.Effect.NONE;
        return EntryIds.isValid(wanted)
                && journal.access().use(store -> {
                    store.flush();
                    boolean resolved = store.resolve(wanted, effect, EntryDraft.fit(resolvedBy), journal.now());
                    if (resolved && !tookEffect) {
                        undone.accept(wanted);
                    }
                    return resolved;
                });
    }

    private List<JournalEntry> find(JournalStore store, JournalQuery query) {
        store.flush();
        Map<String, JournalEntry> newestFirst = new TreeMap<>(Comparator.reverseOrder());
        Consumer<JournalEntry> add = entry -> newestFirst.put(entry.id(), entry);
        // The states are read in the order in which an entry passes through them, so none slips between two reads.
        store.find(query, State.RUNNING, query.onlyUnresolved() ? journal.now() : Long.MAX_VALUE)
                .forEach(add);
        store.find(query, State.UNKNOWN, Long.MAX_VALUE).forEach(add);
        if (!query.onlyUnresolved()) {
            Instant kept = journal.expiredBefore(false);
            boolean reachesBack = query.from() == null || query.from().isBefore(kept);
            store.find(reachesBack ? query.withFrom(kept) : query, State.CLOSED, Long.MAX_VALUE)
                    .forEach(add);
        }
        return List.copyOf(newestFirst.values());
    }
}
