package dev.agenttools;

import java.util.Optional;

/**
 * Published when a request for approval takes a step. Only the instance that stores the step publishes it, afterwards
 * and on the same thread, so <b>a crash in between loses the event</b>. A listener's failure is logged and changes
 * nothing.
 *
 * @param type the step
 * @param request the request as it was made, redacted
 * @param decidedBy who has approved or denied it, if anyone has
 */
public record ToolApprovalEvent(Type type, PendingApproval request, Optional<String> decidedBy) {

    /** The steps of a request. */
    public enum Type {
        /** A call has asked for approval. Its repeats do not ask again. */
        REQUESTED,
        /** It was approved, with or without changes, and the call can be made again. */
        APPROVED,
        /** It was denied. */
        DENIED,
        /** Its call no longer needs it. */
        WITHDRAWN,
        /** Nobody decided it in time, or its approval was not used in time. */
        EXPIRED
    }
}
