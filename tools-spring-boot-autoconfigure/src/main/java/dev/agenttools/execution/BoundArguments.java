package dev.agenttools.execution;

import dev.agenttools.arguments.ArgumentBinder;
import org.jspecify.annotations.Nullable;

/** The arguments of a call from a model. */
public final class BoundArguments {

    private final ArgumentBinder binder;
    private final String json;
    private final @Nullable Object[] values;
    private volatile boolean handedOut;

    /** Binds the text, or throws the refusal. */
    public BoundArguments(ArgumentBinder binder, String json) {
        this.binder = binder;
        this.json = json;
        this.values = binder.bind(json);
    }

    /** The values that the guards see, and the first attempt gets. */
    public @Nullable Object[] values() {
        return values;
    }

    /** The values for the next attempt. A retry gets new ones, since the last attempt may have changed its own. */
    public @Nullable Object[] forAttempt() {
        if (handedOut) {
            return binder.bind(json);
        }
        handedOut = true;
        return values;
    }
}
