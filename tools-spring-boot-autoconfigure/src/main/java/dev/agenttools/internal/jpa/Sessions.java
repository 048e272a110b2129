package dev.agenttools.internal.jpa;

import jakarta.persistence.PersistenceException;
import org.hibernate.Session;
import org.hibernate.engine.spi.EntityKey;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.resource.jdbc.spi.LogicalConnectionImplementor;

/** What we do to a Hibernate session that no other thread is using. */
final class Sessions {

    private Sessions() {}

    /** Spring has a session keep its connection until it is closed. An idle one takes another when it needs one. */
    static void releaseConnection(Session session) {
        if (!session.isOpen()) {
            return;
        }
        SharedSessionContractImplementor inner = session.unwrap(SharedSessionContractImplementor.class);
        LogicalConnectionImplementor connection = inner.getJdbcCoordinator().getLogicalConnection();
        if (connection.isPhysicallyConnected()
                && !inner.isTransactionInProgress()
                && !connection.getResourceRegistry().hasRegisteredResources()) {
            connection.manualDisconnect();
        }
    }

    /** Reloads the caller's copies of the entities that a tool's session has, and so may have written. */
    static void refreshCopies(Session callers, Session tools) {
        PersistenceContext copies =
                callers.unwrap(SharedSessionContractImplementor.class).getPersistenceContext();
        for (Object key : tools.getStatistics().getEntityKeys()) {
            Object copy = copies.getEntity((EntityKey) key);
            try {
                if (copy != null) {
                    callers.refresh(copy);
                }
            } catch (PersistenceException ex) {
                // The tool's write stands whatever this read does. Detached, the copy is loaded anew when it is next
                // asked for.
                callers.detach(copy);
            }
        }
    }
}
