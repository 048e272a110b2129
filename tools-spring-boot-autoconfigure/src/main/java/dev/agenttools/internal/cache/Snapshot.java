package dev.agenttools.internal.cache;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A result as it was when the tool returned it, out of every caller's reach. */
final class Snapshot {

    private final @Nullable Object value;
    private final boolean immutable;
    private final long bytes;
    private final @Nullable String untrustedSource;

    private Snapshot(@Nullable Object value, boolean immutable, long bytes, @Nullable String untrustedSource) {
        this.value = value;
        this.immutable = immutable;
        this.bytes = bytes;
        this.untrustedSource = untrustedSource;
    }

    /**
     * Takes a snapshot.
     *
     * @throws Copier.Refusal if the value is too large, or cannot be copied faithfully
     */
    @SuppressWarnings("ReferenceEquality")
    static Snapshot of(@Nullable Object value, long maxBytes, Predicate<Object> isStreamed) {
        Copier copier = new Copier(maxBytes, isStreamed);
        Object copy = copier.copyWhole(value);
        return new Snapshot(copy, copy == value, copier.bytes(), null);
    }

    /** The value for one caller, who may do with it what they like. */
    @Nullable
    Object copy() {
        return immutable ? value : new Copier(Long.MAX_VALUE, part -> false).copyWhole(value);
    }

    Snapshot withUntrustedSource(@Nullable String toolName) {
        return new Snapshot(value, immutable, bytes, toolName);
    }

    /** The untrusted tool whose text the value may hold, or null. */
    @Nullable
    String untrustedSource() {
        return untrustedSource;
    }

    /** An estimate of the memory that the value takes. */
    long bytes() {
        return bytes;
    }
}
