package dev.agenttools;

import java.util.List;

/**
 * The bean that lists and decides the calls which returned {@code confirmation_required}. An id is that result's
 * {@code approval_id}. The first decision on a request stands, and a {@link ToolApprovalEvent} tells of each step.
 *
 * <p>It lists every owner's requests and <b>checks an approver only where the tool's settings ask for that</b>, so
 * protect whatever exposes it. An approver whom they do not allow gets a {@link ToolException} with the code {@code
 * permission_denied}. A model knows the ids, so approving from inside a tool throws {@link IllegalStateException}. If
 * the store is down, each method throws a {@code ToolException} with the code {@code unavailable}.
 *
 * <p>A method that decides returns false if the request is unknown, has expired, is already decided, or is void because
 * the tool's arguments have changed.
 */
public interface ToolApprovals {

    /** The requests that wait for a decision, the oldest first. */
    List<PendingApproval> pending();

    /** The waiting requests of a context's {@linkplain ToolExecutionContext#owner() owner}, and none if it has none. */
    List<PendingApproval> pendingFor(ToolExecutionContext owner);

    /** The waiting requests of one tenant. */
    List<PendingApproval> pendingInTenant(String tenantId);

    /** Approves as Spring Security's authenticated user, or as {@code application} if there is none. */
    boolean approve(String id);

    /**
     * Lets the same call (owner, conversation, tool and values) run once. This does not run it: it must be made again.
     *
     * @param decidedBy who decided, for {@link ToolCallEvent#approvedBy()}. They have the authenticated user's
     *     permissions if this is that user's name, and otherwise none.
     */
    boolean approve(String id, String decidedBy);

    /** Approves as a context's user, with its permissions. */
    boolean approve(String id, ToolExecutionContext approver);

    /**
     * Approves a call with other values. When it is made again as it was, it runs with these, and its result says so.
     *
     * @param changesJson a JSON merge patch (RFC 7396) such as <code>{"amount": 50}</code>. What it leaves out keeps its
     *     value, also if that is masked, and {@code null} removes an argument.
     * @throws ToolException if the changed arguments are not valid or the request cannot be changed; nothing is decided
     */
    boolean approveWithChanges(String id, String changesJson, String decidedBy);

    /** Approves a call with other values as a context's user, with its permissions. */
    boolean approveWithChanges(String id, String changesJson, ToolExecutionContext approver);

    /** Denies as Spring Security's authenticated user, or as {@code application} if there is none. */
    boolean deny(String id, String reason);

    /**
     * Makes the same call fail with {@code confirmation_denied} until the decision expires. Anyone may deny.
     *
     * @param reason what the model is told, after redaction and up to 1,000 characters
     * @param decidedBy who decided, which the model is not told
     */
    boolean deny(String id, String reason, String decidedBy);
}
