package dev.agenttools;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A call that waits in {@link ToolApprovals}.
 *
 * @param id the {@code approval_id}: unguessable, and at most 64 characters
 * @param toolName the tool
 * @param description what the tool does, as a model is told
 * @param arguments the values that the tool will get, as redacted JSON of at most {@link #LONGEST_ARGUMENTS}
 *     characters. A model wrote them, so escape them in a page.
 * @param abridged whether values were shortened or redacted, each with a mark, so that <b>more will run than is shown</b>
 * @param tenantId the caller's tenant
 * @param userId the caller's user
 * @param conversationId the conversation in which the call was first made
 * @param requestedAt when the call was first made
 * @param expiresAt the moment from which it can no longer be decided
 * @param reason why the call needs approval, in a sentence for the approver
 */
public record PendingApproval(
        String id,
        String toolName,
        String description,
        String arguments,
        boolean abridged,
        @Nullable String tenantId,
        @Nullable String userId,
        @Nullable String conversationId,
        Instant requestedAt,
        Instant expiresAt,
        String reason) {

    /** The most characters of {@link #arguments()}. */
    public static final int LONGEST_ARGUMENTS = 8_000;
}
