package dev.agenttools.internal.binding;

/** The ways to write a call's bound values as JSON with sorted keys. None is redacted. */
public enum CanonicalForm {

    /** Two calls give the same text exactly when the tool cannot tell their values apart. */
    EXACT,

    /** As {@link #EXACT}, but numbers compare by their value, so that 150 and 150.00 give the same text. */
    BY_MEANING,

    /** As {@link #BY_MEANING}, but a JPA entity is only its id, so that the text is the same after a write to it. */
    BY_IDENTITY,

    /** As {@link #EXACT}, but with {@code @Secret} fields masked. */
    MASKED,

    /** For people: without class names, with {@code @Secret} fields masked, and with a note for a huge argument. */
    ABRIDGED
}
