package dev.agenttools;

import java.util.List;
import java.util.Optional;

/**
 * The record of every write and every refused call, and of reads where {@code journal.reads} asks for it. With
 * {@code agent.tools.store=jdbc} it is that of all instances, and otherwise what this one has room for in memory.
 *
 * <p>It shows the calls of <b>all users and tenants</b>, so guard whatever exposes it. Each method throws a
 * {@link ToolException} with the code {@code unavailable} if the store is down.
 */
public interface ToolJournal {

    /** Finds a page of entries, the newest first. It includes every call that has returned on this instance. */
    Page find(JournalQuery query);

    /**
     * The newest 1,000 writes of which nobody knows whether they took effect; {@link JournalQuery#unresolved()} pages
     * through all. Such an entry is kept until its attempt reports or it is {@linkplain #resolve resolved}.
     */
    List<JournalEntry> unresolved();

    /**
     * Says what became of an unresolved write, in the name of the authenticated user if there is one. If it took
     * effect, a repeat is told that it is done. If not, a repeat runs.
     *
     * @return false, with nothing changed, if no such entry is unresolved
     */
    boolean resolve(String id, boolean tookEffect);

    /** As {@link #resolve(String, boolean)}, in someone's name. */
    boolean resolve(String id, boolean tookEffect, String resolvedBy);

    /**
     * Some of the entries that a query matches.
     *
     * @param next the query for the older ones, if there are any
     */
    record Page(List<JournalEntry> entries, Optional<JournalQuery> next) {}
}
