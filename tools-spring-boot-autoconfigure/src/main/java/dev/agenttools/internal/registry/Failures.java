package dev.agenttools.internal.registry;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.History;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.engine.StoppedException;
import dev.agenttools.internal.observation.FailureLog;
import dev.agenttools.internal.permission.PermissionGuard;
import dev.agenttools.internal.security.SpringSecurity;
import org.jspecify.annotations.Nullable;

/** Decides what may be said of a failure. */
final class Failures {

    /** A message is cut to the output limit for the model, but the application can read this much of it. */
    private static final int LONGEST_MESSAGE = 64 * 1024;

    private Failures() {}

    /**
     * An outcome's failure in safe, redacted words, or null if it has none. An unexpected one is logged under the
     * reference that the words give.
     */
    static @Nullable ToolError describe(Call call, Outcome outcome, Services services) {
        Throwable failure = outcome.failure();
        if (failure == null) {
            return null;
        }
        History history = outcome.history();
        ToolError error = errorOf(call, failure, history, services.log());
        if (error.code() == ToolErrorCode.INVALID_ARGUMENTS
                && history.last() != null
                && history.last().nested().isPassedOn(error)) {
            // They are another tool's arguments, and the model can do nothing about them.
            error = new ToolError(
                    ToolErrorCode.EXECUTION_ERROR,
                    "A tool that this one called refused its arguments. " + error.message());
        }
        String template = call.settings().values().onError();
        if (template != null && error.code() == ToolErrorCode.EXECUTION_ERROR) {
            error = new ToolError(error.code(), template.replace("{error}", error.message()), error.details());
        }
        return history.effect().addTo(services.outputs().redact(error));
    }

    private static ToolError errorOf(Call call, Throwable failure, History history, FailureLog log) {
        if (failure instanceof StoppedException stopped) {
            return stopped.errorAfter(history.attempts());
        }
        if (failure instanceof ToolException told) {
            ToolError error = told.error();
            return error.message().length() <= LONGEST_MESSAGE
                    ? error
                    : new ToolError(error.code(), log.excerpt(error.message(), LONGEST_MESSAGE), error.details());
        }
        if (SpringSecurity.isDenial(failure)) {
            return PermissionGuard.denial(call);
        }
        String ref = log.report(call.toolName(), failure);
        return new ToolError(ToolErrorCode.EXECUTION_ERROR, "Tool failed: internal error (ref " + ref + ")");
    }
}
