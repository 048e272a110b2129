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

    @Override
    public String toString() {
        return "RemoteCall[" + name + "]";
    }
}
