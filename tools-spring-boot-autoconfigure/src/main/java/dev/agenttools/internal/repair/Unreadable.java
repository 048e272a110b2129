package dev.agenttools.internal.repair;

/** Says that input has no single reading. It is an expected outcome, so it has no stack trace. */
public final class Unreadable extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String reason;

    /** The reason is shown to the model, and never quotes the input. */
    public Unreadable(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
