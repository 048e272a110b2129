package dev.agenttools.internal.engine;

import dev.agenttools.ToolError;
import dev.agenttools.ToolException;
import org.jspecify.annotations.Nullable;

/** What comes back up the guards. Guards speak to each other through this alone. */
public sealed interface Outcome {

    History history();

    /** The same ending with another history. */
    Outcome with(History history);

    /** The tool's value, or else the failure is thrown. */
    @Nullable
    Object valueOrThrow() throws Throwable;

    /** A failure before anything has run. */
    static Outcome failed(Throwable failure) {
        return new Failed(failure, History.EMPTY);
    }

    /** A guard's refusal, in words that a model can act on. */
    static Outcome refused(ToolError error) {
        return failed(new ToolException(error));
    }

    /** Why there is no value, or null if there is one. */
    default @Nullable Throwable failure() {
        return null;
    }

    /** The tool has returned a value, or a guard has answered in its place. */
    record Completed(@Nullable Object value, History history) implements Outcome {

        @Override
        public Outcome with(History other) {
            return new Completed(value, other);
        }

        @Override
        public @Nullable Object valueOrThrow() {
            return value;
        }
    }

    /** The call has ended without a value. */
    record Failed(Throwable failure, History history) implements Outcome {

        @Override
        public Outcome with(History other) {
            return new Failed(failure, other);
        }

        @Override
        public @Nullable Object valueOrThrow() throws Throwable {
            throw failure;
        }
    }

    /** The call waits for a person, and can be made again once they have decided. */
    record Suspended(ToolException failure, History history) implements Outcome {

        @Override
        public Outcome with(History other) {
            return new Suspended(failure, other);
        }

        @Override
        public @Nullable Object valueOrThrow() {
            throw failure;
        }
    }
}
