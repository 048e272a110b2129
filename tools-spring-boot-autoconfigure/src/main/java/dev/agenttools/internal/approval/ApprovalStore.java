package dev.agenttools.internal.approval;

import dev.agenttools.PendingApproval;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps requests for approval and their decisions, at most one entry per key. Each operation is atomic for all who
 * share the store, and never joins the caller's transaction. An entry counts as absent from its
 * {@linkplain Entry#expiresAt() expiry} on, and the store removes it in its own time. Times are whole milliseconds.
 *
 * <p>A store that cannot do its work throws, within a bounded time. The call is then {@code unavailable}.
 */
public interface ApprovalStore {

    /**
     * Settles what becomes of a call. If its key has an approved entry, that is removed and returned, to <b>exactly one
     * caller</b>. A pending or denied entry is returned and stays. Otherwise the request is added and returned.
     *
     * @param request an entry without a decision, whose {@code requestedAt} is the present
     * @return empty if the request is new, and the pending entries of all owners or of its own are at their limit, or
     *     the store is full
     */
    Optional<Entry> claim(Entry request, int maxPending, int maxPendingPerOwner);

    /**
     * Puts back an approved entry that was claimed for a call which never started. It takes the place of a pending or
     * expired entry with its key, but leaves one that is decided.
     */
    void restore(Entry approved, Instant now);

    /** Decides the pending entry with this id, and tells whether there was one. The id may be any text. */
    boolean decide(String id, Decision decision, Instant now);

    /** The requests without a decision, the oldest first. */
    List<PendingApproval> pending(Instant now);

    /** Removes the entries of a tool that were requested up to the moment when another took its name. */
    void forget(String toolName, Instant until);

    /**
     * A request and what has become of it.
     *
     * @param key 64 hexadecimal digits that stand for the tool, the owner and the arguments
     * @param owner 64 hexadecimal digits that stand for the owner
     * @param decision null while the request is pending
     */
    record Entry(
            String key,
            String owner,
            PendingApproval request,
            @Nullable Decision decision) {

        /** The decision's expiry, or the request's while there is none. */
        public Instant expiresAt() {
            return decision != null ? decision.expiresAt() : request.expiresAt();
        }
    }

    /**
     * The answer to a request.
     *
     * @param decidedBy who gave it, in at most {@link #LONGEST_TEXT} characters
     * @param reason why, redacted and in at most {@link #LONGEST_TEXT} characters; empty for an approval
     */
    record Decision(boolean approved, String decidedBy, String reason, Instant expiresAt) {

        /** The most characters of a name or a reason. */
        public static final int LONGEST_TEXT = 1_000;
    }
}
