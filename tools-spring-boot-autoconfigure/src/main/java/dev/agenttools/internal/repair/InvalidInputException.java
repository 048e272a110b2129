package dev.agenttools.internal.repair;

/** Thrown when input is ambiguous, malformed or over a limit. It is an expected outcome, so it has no stack trace. */
public final class InvalidInputException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String reason;

    /** The reason is shown to the model, and never quotes the input. */
    public InvalidInputException(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    /** Ends the streaming pass. Repair then reads the text again and finds out what is wrong. */
    public static InvalidInputException notWellFormed() {
        return new InvalidInputException("not well-formed");
    }

    public String reason() {
        return reason;
    }
}
