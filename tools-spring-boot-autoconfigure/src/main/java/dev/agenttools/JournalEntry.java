package dev.agenttools;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call in the {@link ToolJournal}. Its texts may come from a model, so escape them where they are shown. An id of
 * more than 200 characters is shortened.
 *
 * @param id sorts as the entries' times do
 * @param time when the call was made
 * @param toolName the tool; for a name that is no tool's, that name redacted and shortened
 * @param callId the model's id for the call, which need not be unique, or empty
 * @param tenantId the context's tenant
 * @param userId the context's user
 * @param conversationId the context's conversation
 * @param arguments the redacted values as JSON, or the start of the model's text if that was not bound; null with
 *     {@code journal.arguments=false}
 * @param askedArguments the arguments before an approver changed them, and otherwise null
 * @param outcome what the caller was told: {@code success} or an error's code; {@code outcome_unknown} while it has been
 *     told nothing, as after a crash
 * @param effect what this call did, as far as is known by now
 * @param replayed whether it did not run, because an earlier call had made the same write
 * @param attempts how often the tool was started
 * @param invalidFields the paths of the arguments that were wrong, such as {@code lines[0].sku}
 * @param approvalId the request for approval that it filed or used
 * @param approvedBy who confirmed it
 * @param deniedBy who refused to confirm it
 * @param resolvedBy who said what its effect was; empty if that was done in nobody's name
 */
public record JournalEntry(
        String id,
        Instant time,
        String toolName,
        String callId,
        @Nullable String tenantId,
        @Nullable String userId,
        @Nullable String conversationId,
        @Nullable String arguments,
        @Nullable String askedArguments,
        String outcome,
        Effect effect,
        boolean replayed,
        int attempts,
        List<String> invalidFields,
        @Nullable String approvalId,
        @Nullable String approvedBy,
        @Nullable String deniedBy,
        @Nullable String resolvedBy) {

    /** What a call has done to the world. */
    public enum Effect {
        /** Nothing has changed. */
        NONE,
        /** The tool ran to its end. */
        DONE,
        /** The tool was started, and nobody knows how far it got. */
        UNKNOWN
    }
}
