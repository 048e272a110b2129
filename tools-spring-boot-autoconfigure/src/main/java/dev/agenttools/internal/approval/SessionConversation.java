package dev.agenttools.internal.approval;

import dev.agenttools.ToolExecutionContext;
import org.jspecify.annotations.Nullable;

/**
 * A context's attribute that says its conversation is only a connection's session. A client may connect anew while an
 * approver thinks, so a user's approval is not tied to it.
 */
public enum SessionConversation {
    INSTANCE;

    /** The conversation that an approval for this caller keeps to, if any. */
    static @Nullable String of(ToolExecutionContext caller) {
        return caller.userId() != null && caller.get(SessionConversation.class) != null
                ? null
                : caller.conversationId();
    }
}
