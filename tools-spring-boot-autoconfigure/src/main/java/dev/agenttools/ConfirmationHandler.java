package dev.agenttools;

/**
 * A bean that decides, while the caller waits, whether a call that needs confirmation may run. Without one, such calls
 * go to {@link ToolApprovals}.
 */
@FunctionalInterface
public interface ConfirmationHandler {

    /**
     * Decides one call. The tool runs only after {@code true}: {@code false} and any exception give
     * {@code confirmation_denied}, with the message of a {@link ToolException} as the reason.
     *
     * <p>It runs on a worker with the caller's security context, and may block. The wait does not count against the
     * tool's timeout. It is interrupted when the call is cancelled, when the context's deadline passes, and after
     * {@code agent.tools.approvals.ttl}; an answer that comes later is ignored.
     */
    boolean confirm(ConfirmationRequest request);
}
