package dev.agenttools.internal.approval;

/** Where a request for approval stands. The names are stored. */
public enum ApprovalState {
    /** It waits for a decision. */
    PENDING,
    /** Its call will run when it is made again. */
    APPROVED,
    /** It was denied, also if the denial has since expired. */
    DENIED,
    /** It was approved, and a call has taken the approval. */
    USED,
    /** It was not decided or not used in time. */
    EXPIRED,
    /** It was withdrawn, or the tool's arguments have changed. */
    VOID,
    /** It was never made in this store, or has been forgotten. */
    UNKNOWN
}
