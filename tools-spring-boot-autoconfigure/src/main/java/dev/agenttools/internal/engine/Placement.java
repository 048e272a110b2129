package dev.agenttools.internal.engine;

/**
 * Where a call's attempts run.
 *
 * @param onCaller whether that is the caller's own thread, which is then busy until the tool returns
 * @param joinsTransaction whether that thread has a transaction, which the tool's work is part of
 */
record Placement(Host host, boolean onCaller, boolean joinsTransaction) {

    /** A thread that can run an attempt. */
    @FunctionalInterface
    interface Host {

        /** Has the attempt run, now or soon, with what is bound to the caller's thread. */
        void run(Attempt attempt);
    }
}
