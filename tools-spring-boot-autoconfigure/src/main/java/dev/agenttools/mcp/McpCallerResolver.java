package dev.agenttools.mcp;

import dev.agenttools.ToolExecutionContext;
import org.springframework.web.servlet.function.ServerRequest;

/**
 * A bean that adds what only the application knows, such as the tenant, to the context of an MCP client's calls.
 *
 * <p>It is asked on every HTTP request. What it leaves out is filled in: the user and permissions from the request's
 * authentication, the conversation from the MCP session if there is one, and the request id from the client's
 * idempotency key. A session serves only the tenant and user that opened it.
 */
@FunctionalInterface
public interface McpCallerResolver {

    /** Returns the context for this request. It must not read the request's body. */
    ToolExecutionContext resolve(ServerRequest request);
}
