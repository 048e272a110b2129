package dev.agenttools;

import dev.agenttools.internal.support.EntryIds;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * Selects entries of the {@link ToolJournal}. Start from {@link #all()} or {@link #unresolved()}. Null matches
 * anything, and an empty id matches the calls that had none.
 *
 * @param tenantId the context's tenant
 * @param userId the context's user
 * @param conversationId the context's conversation
 * @param toolName the tool's exact name
 * @param outcome {@code success} or an error's code, in any case
 * @param from the earliest time, inclusive
 * @param until the latest time, exclusive
 * @param onlyUnresolved whether to match only what {@link ToolJournal#resolve} accepts
 * @param olderThan the id of the last entry of the page before
 * @param limit the most entries of a page, up to 1,000
 */
public record JournalQuery(
        @Nullable String tenantId,
        @Nullable String userId,
        @Nullable String conversationId,
        @Nullable String toolName,
        @Nullable String outcome,
        @Nullable Instant from,
        @Nullable Instant until,
        boolean onlyUnresolved,
        @Nullable String olderThan,
        int limit) {

    /** The most entries that a page can have. */
    public static final int LARGEST_PAGE = 1_000;

    public JournalQuery {
        Assert.isTrue(limit >= 1 && limit <= LARGEST_PAGE, "'limit' must be from 1 to " + LARGEST_PAGE);
        Assert.isTrue(olderThan == null || EntryIds.isValid(olderThan), "'olderThan' is not the id of an entry");
        outcome = outcome == null ? null : outcome.strip().toLowerCase(Locale.ROOT);
    }

    /** Every entry, 100 to a page. */
    public static JournalQuery all() {
        return new JournalQuery(null, null, null, null, null, null, null, false, null, 100);
    }

    /** The writes of which nobody knows whether they took effect, 100 to a page. */
    public static JournalQuery unresolved() {
        return new JournalQuery(null, null, null, null, null, null, null, true, null, 100);
    }

    /** Keeps the calls of a context's {@linkplain ToolExecutionContext#owner() owner}, in its tenant alone. */
    public JournalQuery ownedBy(ToolExecutionContext context) {
        JournalQuery owned = withTenantId(Objects.requireNonNullElse(context.tenantId(), ""))
                .withUserId(Objects.requireNonNullElse(context.userId(), ""));
        return context.userId() != null
                ? owned
                : owned.withConversationId(Objects.requireNonNullElse(context.conversationId(), ""));
    }

    public JournalQuery withTenantId(@Nullable String tenantId) {
        return new JournalQuery(
                tenantId, userId, conversationId, toolName, outcome, from, until, onlyUnresolved, olderThan, limit);
    }

    public JournalQuery withUserId(@Nullable String userId) {
        return new JournalQuery(
                tenantId, userId, conversationId, toolName, outcome, from, until, onlyUnresolved, olderThan, limit);
    }

    public JournalQuery withConversationId(@Nullable String conversationId) {
        return new JournalQuery(
                tenantId, userId, conversationId, toolName, outcome, from, until, onlyUnresolved, olderThan, limit);
    }

    public JournalQuery withToolName(@Nullable String toolName) {
        return new JournalQuery(
                tenantId, userId, conversationId, toolName, outcome, from, until, onlyUnresolved, olderThan, limit);
    }

    public JournalQuery withOutcome(@Nullable String outcome) {
        return new JournalQuery(
                tenantId, userId, conversationId, toolName, outcome, from, until, onlyUnresolved, olderThan, limit);
    }

    public JournalQuery withFrom(@Nullable Instant from) {
        return new JournalQuery(
                tenantId, userId, conversationId, toolName, outcome, from, until, onlyUnresolved, olderThan, limit);
    }

    public JournalQuery withUntil(@Nullable Instant until) {
        return new JournalQuery(
                tenantId, userId, conversationId, toolName, outcome, from, until, onlyUnresolved, olderThan, limit);
    }

    public JournalQuery withOlderThan(@Nullable String olderThan) {
        return new JournalQuery(
                tenantId, userId, conversationId, toolName, outcome, from, until, onlyUnresolved, olderThan, limit);
    }

    public JournalQuery withLimit(int limit) {
        return new JournalQuery(
                tenantId, userId, conversationId, toolName, outcome, from, until, onlyUnresolved, olderThan, limit);
    }
}
