package dev.agenttools;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A failure in words that are meant for a model.
 *
 * @param code the kind of failure
 * @param message what went wrong and what to do next
 * @param details further fields of the failure's JSON, in order, such as {@code retry_after_seconds}
 */
public record ToolError(ToolErrorCode code, String message, Map<String, Object> details) {

    public ToolError {
        details = Collections.unmodifiableMap(new LinkedHashMap<>(details));
    }

    public ToolError(ToolErrorCode code, String message) {
        this(code, message, Map.of());
    }

    /** Returns a copy with one more detail. */
    public ToolError with(String name, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(details);
        more.put(name, value);
        return new ToolError(code, message, more);
    }
}
