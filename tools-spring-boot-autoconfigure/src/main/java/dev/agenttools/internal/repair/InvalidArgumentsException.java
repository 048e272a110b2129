package dev.agenttools.internal.repair;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The refusal of a call's arguments, which knows where they are wrong. */
@SuppressWarnings("serial")
public final class InvalidArgumentsException extends ToolException {

    private final List<String> fields;

    public InvalidArgumentsException(String message, Collection<String> fields, @Nullable Throwable cause) {
        super(new ToolError(ToolErrorCode.INVALID_ARGUMENTS, message), cause);
        this.fields = fields.stream().filter(path -> !path.isEmpty()).sorted().toList();
    }

    /** The paths that have a problem, as the model spelled them and not redacted. */
    public List<String> fields() {
        return fields;
    }
}
