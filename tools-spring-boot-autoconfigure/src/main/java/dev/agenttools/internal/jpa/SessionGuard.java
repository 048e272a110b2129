package dev.agenttools.internal.jpa;

import dev.agenttools.internal.engine.Attempt;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.engine.ThreadContext;
import dev.agenttools.internal.transaction.Transactions;
import jakarta.persistence.EntityManagerFactory;
import java.util.function.Supplier;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;

/**
 * Does for an attempt what open-in-view does for a request, so that lazy relations can be read in the tool and in its
 * result. The session is the attempt's own, since one that times out goes on beside its caller.
 */
public final class SessionGuard implements Guard, AutoCloseable {

    private final EntityManagerFactory factory;
    private final boolean openInView;
    private final Supplier<@Nullable Object> tenant;
    private final CallerSessions callers;
    private final Runnable stopCarrying;

    /**
     * Creates the guard.
     *
     * @param openInView whether a model's call gets a session even if its caller has none
     */
    public SessionGuard(EntityManagerFactory factory, boolean openInView, Supplier<@Nullable Object> tenant) {
        this.factory = factory;
        this.openInView = openInView;
        this.tenant = tenant;
        this.callers = new CallerSessions(factory);
        this.stopCarrying = ThreadContext.carry(callers);
    }

    /** Whether the factory is Hibernate's, and works with the {@code EntityManagerHolder} that we bind. */
    public static boolean supports(EntityManagerFactory factory) {
        return factory instanceof EntityManagerFactoryInfo info
                && Session.class.equals(info.getEntityManagerInterface());
    }

    @Override
    public Outcome intercept(Call call, Chain chain) {
        boolean direct = !call.arguments().isFromModel();
        if (Transactions.isActive()) {
            return chain.proceed(call);
        }
        Session bound = callers.bound();
        if (bound != null && (call.inline() || (direct && needsCallersSession(call, bound)))) {
            // On the caller's own thread, the attempt has ended before the caller goes on.
            return chain.proceed(call.withInline(true));
        }
        if (!callers.hasOne() && (direct || !openInView)) {
            return chain.proceed(call);
        }

        AttemptSessions own = new AttemptSessions(factory, tenant);
        Outcome outcome = chain.proceed(call.withBody(own.around(call.body())));
        Attempt attempt = outcome.history().last();
        if (attempt == null) {
            return outcome;
        }
        if (!(outcome instanceof Outcome.Completed completed)) {
            attempt.whenEnded(own::close);
            return outcome;
        }
        for (Session session : own.opened()) {
            Sessions.releaseConnection(session);
            if (direct && bound != null && attempt.hasCommitted()) {
                Sessions.refreshCopies(bound, session);
            }
            if (!direct || !Entities.reach(completed.value(), session) || !callers.adopt(session)) {
                call.lifetime().whenOver(session::close);
            }
        }
        return outcome;
    }

    @Override
    public void close() {
        stopCarrying.run();
    }

    /** The caller has handed over its entities, or has changed some and may count on the tool's commit to save them. */
    private static boolean needsCallersSession(Call call, Session callers) {
        return callers.getStatistics().getEntityCount()
                                + callers.getStatistics().getCollectionCount()
                        > 0
                && (Entities.reach(call.arguments().values(), callers) || callers.isDirty());
    }
}
