package dev.agenttools.internal.mcp;

import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A way to a server in one revision. It starts when its tools are first listed, and once it is broken it stays so. */
sealed interface Connection permits SessionConnection, StatelessConnection {

    int MAX_TOOLS = 10_000;

    /** Why the connection is over, if it is. */
    @Nullable
    Throwable failure();

    boolean isReady();

    boolean hasCalls();

    /** Lists all pages of tools, and fails if that takes too long. */
    List<Tool> list(Duration timeout);

    /** Calls a tool, until the server answers, the connection ends or the thread is interrupted. */
    CallToolResult call(RemoteCall call) throws InterruptedException;

    /** Stops the server's process if it has one, and fails the calls that depend on the connection. */
    void close(Throwable reason);

    /** The connection was over before the server read a call, so the tool did not run. */
    final class NotSentException extends RuntimeException {

        private static final long serialVersionUID = 1L;

        NotSentException(@Nullable Throwable cause) {
            super("The session is over", cause);
        }
    }

    /** A message was not sent, or the transport refused its answer. */
    final class SendFailedException extends RuntimeException {

        private static final long serialVersionUID = 1L;

        SendFailedException(Throwable cause) {
            super(cause);
        }
    }
}
