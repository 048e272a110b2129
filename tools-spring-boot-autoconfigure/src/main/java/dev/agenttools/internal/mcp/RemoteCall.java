package dev.agenttools.internal.mcp;

import dev.agenttools.ToolExecutionContext;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call of a server's tool.
 *
 * @param token the caller's own bearer token, if the application gave one
 * @param context is never sent
 */
record RemoteCall(
        String name,
        Map<String, Object> arguments,
        @Nullable String token,
        ToolExecutionContext context) {

    /** Passes on what the server reports. */
    void progress(@Nullable Double done, @Nullable Double total, @Nullable String message) {
        context.progress(done == null ? 0 : done, total == null ? 0 : total, message);
    }

    @Override
    public String toString() {
        return "RemoteCall[" + name + "]";
    }
}
