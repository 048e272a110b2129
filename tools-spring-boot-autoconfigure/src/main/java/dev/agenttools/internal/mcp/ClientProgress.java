package dev.agenttools.internal.mcp;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolProgressEvent;
import dev.agenttools.internal.support.Contexts;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes a call's progress to the client that asked for it. */
final class ClientProgress implements Consumer<ToolProgressEvent> {

    private final Sender sender;
    private double sent = -1;

    private ClientProgress(Sender sender) {
        this.sender = sender;
    }

    /** The context for a call, which reports to the client if that has sent a progress token. */
    static ToolExecutionContext attach(ToolExecutionContext caller, @Nullable Object token, Sender sender) {
        return token == null ? caller : Contexts.withProgressListener(caller, new ClientProgress(sender));
    }

    /** The protocol demands that progress increases, and a retry starts again from zero. */
    @Override
    public synchronized void accept(ToolProgressEvent report) {
        if (report.done() > sent) {
            sent = report.done();
            sender.send(
                    report.done(),
                    report.total() > 0 ? report.total() : null,
                    report.message().isEmpty() ? null : report.message());
        }
    }

    @FunctionalInterface
    interface Sender {
        void send(double done, @Nullable Double total, @Nullable String message);
    }
}
