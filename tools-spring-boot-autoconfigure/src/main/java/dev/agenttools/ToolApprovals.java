package dev.agenttools;

import java.util.List;

/**
 * The bean that lists and decides the calls which returned {@code confirmation_required}. An id is that result's
 * {@code approval_id}. The first decision on a request stands.
 *
 * <p>It lists every owner's requests and <b>does not check who decides</b>, so protect whatever exposes it. A model
 * knows the ids, so approving from inside a tool throws {@link IllegalStateException}. If the store is down, each
 * method throws a {@link ToolException} with the code {@code unavailable}.
 */
public interface ToolApprovals {

    /** The requests that wait for a decision, the oldest first. */
    List<PendingApproval> pending();

    /** Approves as Spring Security's authenticated user, or as {@code application} if there is none. */
    boolean approve(String id);

    /**
     * Lets the same call (owner, tool and bound arguments) run once. This does not run it: it must be made again.
     *
     * @param decidedBy who decided, for {@link ToolCallEvent#approvedBy()}
     * @return false if the request is unknown, has expired or is already decided
     */
    boolean approve(String id, String decidedBy);

    /** Denies as Spring Security's authenticated user, or as {@code application} if there is none. */
    boolean deny(String id, String reason);

    /**
     * Makes the same call fail with {@code confirmation_denied} until the decision expires.
     *
     * @param reason what the model is told, after redaction and up to 1,000 characters
     * @param decidedBy who decided, which the model is not told
     * @return false if the request is unknown, has expired or is already decided
     */
    boolean deny(String id, String reason, String decidedBy);
}
