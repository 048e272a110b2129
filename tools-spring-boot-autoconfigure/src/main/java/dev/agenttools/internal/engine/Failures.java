package dev.agenttools.internal.engine;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.permission.PermissionGuard;
import dev.agenttools.internal.security.SpringSecurity;

/** Decides what may be said of a failure. */
final class Failures {

    private Failures() {}

    /** The failure in safe, redacted words. An unexpected one is logged under the reference that the words give. */
    static ToolError describe(Call call, Throwable failure, Services services) {
        ToolError error;
        if (failure instanceof ToolException told) {
            error = told.error();
        } else if (SpringSecurity.isDenial(failure)) {
            error = PermissionGuard.denial(call);
        } else {
            String ref = services.log().report(call.tool().name(), failure);
            error = new ToolError(ToolErrorCode.EXECUTION_ERROR, "Tool failed: internal error (ref " + ref + ")");
        }
        boolean passedOn = call.hasNested() && error.code() != ToolErrorCode.EXECUTION_ERROR;
        if (passedOn && error.code() == ToolErrorCode.INVALID_ARGUMENTS) {
            // They are another tool's arguments, and the model can do nothing about them.
            error = new ToolError(
                    ToolErrorCode.EXECUTION_ERROR,
                    "A tool that this one called refused its arguments. " + error.message());
        }
        String template = call.settings().onError();
        if (template != null && error.code() == ToolErrorCode.EXECUTION_ERROR) {
            error = new ToolError(error.code(), template.replace("{error}", error.message()), error.details());
        }
        if (passedOn || call.isEffectUnknown()) {
            error = new ToolError(error.code(), call.withEffectWarning(error.message()), error.details());
        }
        return services.outputs().redact(error);
    }
}
