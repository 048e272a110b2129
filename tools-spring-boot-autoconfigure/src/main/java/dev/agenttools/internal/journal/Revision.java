package dev.agenttools.internal.journal;

/**
 * A row as it should be stored now. Revisions may arrive twice and in any order, so one changes a stored row only while
 * that is running, or to say that it is done. It never changes who resolved the row, and has a claim only for a late write.
 */
public record Revision(JournalRow row, Stored stored) {

    /** What the store has of the row so far. */
    public enum Stored {
        NOTHING,
        /** Nothing, or an earlier revision. */
        MAYBE_EARLIER,
        ALL_BUT_RESULT
    }
}
