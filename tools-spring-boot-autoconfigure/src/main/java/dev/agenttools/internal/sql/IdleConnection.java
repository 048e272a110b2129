package dev.agenttools.internal.sql;

/** A resource of the thread that may be keeping a connection which it does not need. */
@FunctionalInterface
public interface IdleConnection {

    /** Called before an attempt asks for a connection. Attempts that each hold one and want a second would empty the pool. */
    void releaseIfIdle();
}
