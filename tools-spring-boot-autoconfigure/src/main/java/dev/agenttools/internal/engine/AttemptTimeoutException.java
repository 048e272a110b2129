package dev.agenttools.internal.engine;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;

/** A call's time ran out. */
public final class AttemptTimeoutException extends ToolException {

    private static final long serialVersionUID = 1L;

    private final transient Call call;
    private final boolean started;

    public AttemptTimeoutException(Call call, Deadline deadline, boolean started) {
        super(describe(call, Math.round(deadline.length() / 1e6) / 1e3, started));
        this.call = call;
        this.started = started;
    }

    /** Whether it is this call's own timeout, as opposed to that of a call which its tool made. */
    public boolean isOf(Call other) {
        return other.equals(call);
    }

    /** Whether the attempt ran at all. If not, the time went in waiting. */
    public boolean started() {
        return started;
    }

    /** The timer's stack says nothing about the call. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }

    private static ToolError describe(Call call, double seconds, boolean started) {
        String message = call.settings().onTimeout();
        if (message == null) {
            message = "Tool " + call.tool().name() + " timed out after " + seconds + " seconds"
                    + (started || call.attempts() > 0
                            ? ""
                            : " before it could start. It did not run; try again later.");
        }
        return new ToolError(ToolErrorCode.TIMEOUT_ERROR, call.withEffectWarning(message))
                .with("timeout_seconds", seconds);
    }
}
