package dev.agenttools.internal.redaction;

/** Follows one secret to its end in small steps, so that it may be longer than any buffer. It keeps no positions. */
interface Extent {

    /** Ends before white space or a double quote. */
    Extent WORD = (text, at) -> text.read(at) <= ' ' || text.read(at) == '"' ? at : text.next(at);

    /** The position after the next piece of the secret, or {@code at} if the secret ends here. */
    int step(Text text, int at);
}
