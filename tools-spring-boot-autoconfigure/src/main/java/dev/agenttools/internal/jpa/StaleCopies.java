package dev.agenttools.internal.jpa;

import jakarta.persistence.PersistenceException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.hibernate.FlushMode;
import org.hibernate.Session;
import org.hibernate.SessionEventListener;
import org.hibernate.engine.spi.EntityKey;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** The entities of a caller's session that a tool's own session may have changed or deleted. */
final class StaleCopies {

    private final @Nullable Session callers;
    private final Set<Object> flushed = ConcurrentHashMap.newKeySet();

    /** Takes the session that is bound to this thread, if there is one. */
    StaleCopies(@Nullable Session callers) {
        this.callers = callers != null && callers.getStatistics().getEntityCount() > 0 ? callers : null;
    }

    /** Notes what a session holds whenever it is flushed, which is the last moment at which it holds what it deletes. */
    @SuppressWarnings("serial")
    void watch(Session tools) {
        if (callers != null) {
            tools.addEventListeners(new SessionEventListener() {
                @Override
                public void flushStart() {
                    flushed.addAll(tools.getStatistics().getEntityKeys());
                }

                @Override
                public void partialFlushStart() {
                    if (tools.getHibernateFlushMode() != FlushMode.MANUAL) {
                        flushStart();
                    }
                }
            });
        }
    }

    /** Reloads the copies, or the caller would save them over the tool's write. Its unsaved changes are left alone. */
    void refresh() {
        if (callers == null || flushed.isEmpty() || callers.isDirty()) {
            return;
        }
        PersistenceContext copies =
                callers.unwrap(SharedSessionContractImplementor.class).getPersistenceContext();
        for (Object key : flushed) {
            Object copy = copies.getEntity((EntityKey) key);
            try {
                if (copy != null) {
                    callers.refresh(copy);
                }
            } catch (PersistenceException deletedOrUnreadable) {
                callers.detach(copy);
            }
        }
        Sessions.releaseConnection(callers);
    }
}
