package dev.agenttools.internal.journal;

import dev.agenttools.JournalEntry;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.binding.CanonicalForm;
import dev.agenttools.internal.engine.BoundArguments;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Effect;
import dev.agenttools.internal.engine.History;
import dev.agenttools.internal.observation.FailureLog;
import dev.agenttools.internal.repair.InvalidArgumentsException;
import dev.agenttools.internal.support.Keys;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.lang.Contract;

/** Collects what an entry says of a call, in a form that is redacted and bounded. */
final class EntryDraft {

    private static final int LONGEST_ID = 200;
    private static final int LONGEST_ARGUMENTS = 32_000;
    private static final int LONGEST_UNBOUND = 2_000;
    private static final int MOST_FIELDS = 20;

    private final Call call;
    private final String toolName;
    private final @Nullable String text;
    private final FailureLog log;

    private @Nullable BoundArguments bound;
    private @Nullable String arguments;
    private @Nullable String askedArguments;
    private History.Confirmation confirmation = History.Confirmation.UNANSWERED;
    private List<String> invalidFields = List.of();

    /**
     * Starts a draft.
     *
     * @param text the model's arguments, or null for a Java caller
     */
    EntryDraft(Call call, String toolName, @Nullable String text, FailureLog log) {
        this.call = call;
        this.toolName = toolName;
        this.text = text;
        this.log = log;
    }

    /** An id that fits an index, and still differs from every other. */
    @Contract("!null -> !null")
    static @Nullable String fit(@Nullable String id) {
        return id == null || id.length() <= LONGEST_ID
                ? id
                : id.substring(0, LONGEST_ID - 35) + "..." + Keys.of(id).substring(0, 32);
    }

    void setBound(BoundArguments values) {
        bound = values;
    }

    /** Writes the values down before the tool can change them. A second time, they are those of an approver's edit. */
    void capture(BoundArguments values) {
        askedArguments = arguments;
        arguments = describe(values);
    }

    void setConfirmation(History.@Nullable Confirmation given) {
        confirmation = Objects.requireNonNullElse(given, confirmation);
    }

    void setFailure(@Nullable Throwable failure) {
        if (failure instanceof InvalidArgumentsException invalid) {
            invalidFields =
                    invalid.fields().stream().limit(MOST_FIELDS).map(log::label).toList();
        }
    }

    JournalEntry toEntry(String id, long millis, String outcome, Effect effect, boolean replayed, int attempts) {
        ToolExecutionContext context = call.context();
        // The text for a misspelled tool may hold what the tool that was meant keeps out of the journal.
        if (arguments == null && !outcome.equals(ToolErrorCode.UNKNOWN_TOOL.text())) {
            arguments = describe(bound);
        }
        return new JournalEntry(
                id,
                Instant.ofEpochMilli(millis),
                toolName,
                call.id(),
                fit(context.tenantId()),
                fit(context.userId()),
                fit(context.conversationId()),
                arguments,
                askedArguments,
                outcome,
                JournalEntry.Effect.valueOf(effect.name()),
                replayed,
                attempts,
                invalidFields,
                confirmation.approvalId(),
                fit(confirmation.approvedBy()),
                fit(confirmation.deniedBy()),
                null);
    }

    private @Nullable String describe(@Nullable BoundArguments values) {
        if (!Boolean.TRUE.equals(call.settings().values().journal().arguments())) {
            return null;
        }
        if (values != null) {
            return log.excerpt(values.canonicalJson(CanonicalForm.ABRIDGED), LONGEST_ARGUMENTS);
        }
        // Only binding finds the value of a property that is declared secret.
        return text == null || !call.tool().binder().secretKeys().isEmpty() ? null : log.excerpt(text, LONGEST_UNBOUND);
    }
}
