package dev.agenttools;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is meant for the model. The text of any other exception is kept from it. A tool that throws
 * this is never retried, and the message is still redacted and limited.
 *
 * <p>A direct Java call on a tool bean throws this for every failure that the method does not declare and the
 * web layer does not handle.
 */
public class ToolException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final ToolErrorCode code;
    private final transient @Nullable ToolError error;

    /** Creates an {@code execution_error} with a message that tells the model what to do next. */
    public ToolException(String message) {
        this(message, null);
    }

    /** Creates an {@code execution_error}. The cause is never shown to the model. */
    public ToolException(String message, @Nullable Throwable cause) {
        this(new ToolError(ToolErrorCode.EXECUTION_ERROR, Objects.requireNonNullElse(message, "Tool failed")), cause);
    }

    /** Creates a failure with another code, such as {@code permission_denied} from an interceptor. */
    public ToolException(ToolError error) {
        this(error, null);
    }

    /** Creates a failure with another code. The cause is never shown to the model. */
    public ToolException(ToolError error, @Nullable Throwable cause) {
        super(error.message(), cause);
        this.code = error.code();
        this.error = error;
    }

    /** The failure as the model is told it. The details do not survive Java serialization. */
    public ToolError error() {
        return error != null ? error : new ToolError(code, String.valueOf(getMessage()));
    }
}
