package dev.agenttools.mcp;

import dev.agenttools.ToolExecutionContext;
import org.jspecify.annotations.Nullable;

/**
 * A bean that lets an imported tool's call carry the calling user's own access token. Without it, nothing of the
 * caller is sent to an MCP server.
 *
 * <p>It is asked for each attempt, on the tool's thread, which has the caller's security context. It is not asked for a
 * stdio server, nor when tools are listed. To refuse a call, throw a {@link dev.agenttools.ToolException}.
 */
@FunctionalInterface
public interface McpTokenProvider {

    /**
     * Returns the bearer token for a call, or null to send it <b>with the application's own credentials</b>.
     *
     * @param server the connection's name. Give a token only to the server that it was issued for.
     */
    @Nullable
    String tokenFor(String server, ToolExecutionContext caller);
}
