package dev.agenttools.internal.engine;

import dev.agenttools.internal.binding.ArgumentBinder;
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

    /** The values for the next attempt, where the guards saw them as they were bound. */
    public @Nullable Object[] forAttempt() {
        return forAttempt(values);
    }

    /** The values that the guards see, and the first attempt gets. */
    public @Nullable Object[] values() {
        return values;
    }

    /**
     * The values for the next attempt. A retry gets new ones, since the last attempt may have changed its own.
     *
     * @param guarded the values that the guards saw, which have Kotlin's defaults filled in
     */
    public @Nullable Object[] forAttempt(@Nullable Object[] guarded) {
        if (handedOut) {
            @Nullable Object[] fresh = binder.bind(json);
            for (int i = 0; i < fresh.length; i++) {
                fresh[i] = fresh[i] != null ? fresh[i] : guarded[i];
            }
            return fresh;
        }
        handedOut = true;
        return guarded;
    }
}
