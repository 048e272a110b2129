package dev.agenttools.internal.jpa;

import io.micrometer.context.ThreadLocalAccessor;
import jakarta.persistence.EntityManagerFactory;
import java.util.UUID;
import java.util.function.Consumer;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Knows the session that is open around a call's caller, also on the thread that waits for an asynchronous call. That
 * session is never bound there.
 */
final class CallerSessions implements ThreadLocalAccessor<CallerSessions.Caller> {

    private final String key = UUID.randomUUID().toString();
    private final EntityManagerFactory factory;

    @SuppressWarnings("ThreadLocalUsage") // There is one for each persistence unit.
    private final ThreadLocal<@Nullable Caller> carried = new ThreadLocal<>();

    CallerSessions(EntityManagerFactory factory) {
        this.factory = factory;
    }

    boolean isBound() {
        return TransactionSynchronizationManager.hasResource(factory);
    }

    boolean hasOne() {
        return isBound() || carried.get() != null;
    }

    /** The session that is bound to this thread and has been opened. */
    @Nullable
    Session bound() {
        return TransactionSynchronizationManager.getResource(factory) instanceof EntityManagerHolder holder
                ? AttemptSessions.openedIn(holder)
                : null;
    }

    /** What gives another session the caller's filters, which often select the tenant. */
    Consumer<Session> filters() {
        Session session = bound();
        Caller caller = carried.get();
        return session != null ? Sessions.filtersOf(session) : caller != null ? caller.filters() : other -> {};
    }

    /** Keeps a session open for as long as the caller's is, and tells whether that could be done. */
    boolean adopt(Session other) {
        if (TransactionSynchronizationManager.getResource(factory) instanceof EntityManagerHolder holder) {
            return Adopter.of(holder.getEntityManager().unwrap(Session.class), this::bound)
                    .adopt(other);
        }
        Caller caller = carried.get();
        return caller != null && caller.adopter().adopt(other);
    }

    @Override
    public Object key() {
        return key;
    }

    /** This is asked when a thread hands work to another, so it is also the moment to give its connection back. */
    @Override
    public @Nullable Caller getValue() {
        Session session = bound();
        if (session == null) {
            return carried.get();
        }
        Adopter adopter = Adopter.of(session, this::bound);
        adopter.releaseConnections();
        return new Caller(adopter, Sessions.filtersOf(session));
    }

    @Override
    public void setValue(Caller caller) {
        carried.set(caller);
    }

    @Override
    public void setValue() {
        carried.remove();
    }

    /** A thread with a session of its own would otherwise keep what it said of that session for good. */
    @Override
    public void restore(Caller previous) {
        carried.set(isBound() ? null : previous);
    }

    /** What another thread may use of a caller's session. */
    record Caller(Adopter adopter, Consumer<Session> filters) {}
}
