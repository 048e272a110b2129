package dev.agenttools.internal.engine;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;

/** A call was cancelled, or its time ran out. */
public final class StoppedException extends ToolException {

    private static final long serialVersionUID = 1L;

    private final boolean beforeStart;

    private StoppedException(ToolError error, boolean beforeStart) {
        super(error);
        this.beforeStart = beforeStart;
    }

    public static StoppedException cancelled(Call call) {
        String message = "The call of tool " + call.toolName() + " was cancelled";
        return new StoppedException(new ToolError(ToolErrorCode.CANCELLED, message), false);
    }

    static StoppedException timedOut(Call call, Deadline deadline, boolean started) {
        double seconds = Math.round(deadline.length() / 1e6) / 1e3;
        String own = call.settings().values().onTimeout();
        String message = own != null ? own : "Tool " + call.toolName() + " timed out after " + seconds + " seconds";
        return new StoppedException(
                new ToolError(ToolErrorCode.TIMEOUT_ERROR, message).with("timeout_seconds", seconds),
                !started && own == null);
    }

    /** The failure of a call that had this many attempts, which says so if its time went in waiting. */
    public ToolError errorAfter(int attempts) {
        ToolError error = error();
        return beforeStart && attempts == 0
                ? new ToolError(
                        error.code(),
                        error.message() + " before it could start. It did not run; try again later.",
                        error.details())
                : error;
    }
}
