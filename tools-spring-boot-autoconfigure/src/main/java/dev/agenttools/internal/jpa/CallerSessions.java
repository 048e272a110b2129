package dev.agenttools.internal.jpa;

import io.micrometer.context.ThreadLocalAccessor;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.hibernate.Session;
import org.hibernate.SessionEventListener;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Knows the session that is open around a call's caller, also on the thread that waits for an asynchronous call. That
 * session is never bound there: it only takes over the closing of the sessions that results belong to.
 */
final class CallerSessions implements ThreadLocalAccessor<CallerSessions.Adopter> {

    private static final String ADOPTER = Adopter.class.getName();

    private final String key = UUID.randomUUID().toString();
    private final EntityManagerFactory factory;

    @SuppressWarnings("ThreadLocalUsage") // There is one for each persistence unit.
    private final ThreadLocal<@Nullable Adopter> carried = new ThreadLocal<>();

    CallerSessions(EntityManagerFactory factory) {
        this.factory = factory;
    }

    /** The session that is bound to this thread and has been opened. */
    @Nullable
    Session bound() {
        return TransactionSynchronizationManager.getResource(factory) instanceof EntityManagerHolder holder
                ? AttemptSessions.openedIn(holder)
                : null;
    }

    boolean hasOne() {
        return TransactionSynchronizationManager.hasResource(factory) || carried.get() != null;
    }

    /** Keeps a session open for as long as the caller's is, and tells whether that could be done. */
    boolean adopt(Session other) {
        Adopter adopter = TransactionSynchronizationManager.getResource(factory) instanceof EntityManagerHolder holder
                ? adopterOf(holder.getEntityManager().unwrap(Session.class))
                : carried.get();
        return adopter != null && adopter.adopt(other);
    }

    @Override
    public Object key() {
        return key;
    }

    /** This is asked when a thread hands work to another, so it is also the moment to give its connection back. */
    @Override
    public @Nullable Adopter getValue() {
        Session session = bound();
        if (session == null) {
            return carried.get();
        }
        Adopter adopter = adopterOf(session);
        adopter.releaseConnections();
        return adopter;
    }

    @Override
    public void setValue(Adopter adopter) {
        carried.set(adopter);
    }

    @Override
    public void setValue() {
        carried.remove();
    }

    /** A thread with a session of its own would otherwise keep that session's adopter for good. */
    @Override
    public void restore(Adopter previous) {
        carried.set(TransactionSynchronizationManager.hasResource(factory) ? null : previous);
    }

    private Adopter adopterOf(Session session) {
        if (session.getProperties().get(ADOPTER) instanceof Adopter known) {
            return known;
        }
        Adopter adopter = new Adopter(session, this);
        session.setProperty(ADOPTER, adopter);
        session.addEventListeners(adopter);
        return adopter;
    }

    /**
     * Closes the adopted sessions with the caller's. It also sees that they hold one connection between them, because
     * requests that each hold one and wait for a second would empty the pool.
     */
    @SuppressWarnings("serial")
    static final class Adopter implements SessionEventListener {

        private final transient Session owner;
        private final transient CallerSessions callers;
        private final transient List<Session> adopted = new ArrayList<>();
        private transient volatile @Nullable Session connected;
        private boolean ended;

        Adopter(Session owner, CallerSessions callers) {
            this.owner = owner;
            this.callers = callers;
        }

        synchronized boolean adopt(Session session) {
            if (ended) {
                return false;
            }
            session.addEventListeners(new SessionEventListener() {
                @Override
                public void jdbcConnectionAcquisitionStart() {
                    Adopter.this.jdbcConnectionAcquisitionStart();
                    connected = session;
                }
            });
            return adopted.add(session);
        }

        @Override
        public void jdbcConnectionAcquisitionStart() {
            // Only the thread that has the caller's session may touch it.
            if (owner.equals(callers.bound())) {
                releaseConnections();
            }
        }

        @Override
        public synchronized void end() {
            ended = true;
            adopted.forEach(EntityManagerFactoryUtils::closeEntityManager);
        }

        void releaseConnections() {
            Sessions.releaseConnection(owner);
            Session other = connected;
            if (other != null) {
                Sessions.releaseConnection(other);
            }
        }
    }
}
