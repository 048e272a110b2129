package dev.agenttools.internal.permission;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.settings.EffectiveSettings;

/** Refuses a caller who lacks any of the tool's permissions. */
public final class PermissionGuard implements Guard {

    @Override
    public Outcome intercept(Call call, Chain chain) {
        return permits(call.settings(), call.context()) ? chain.proceed(call) : Outcome.refused(denial(call));
    }

    /** Whether the context has every permission that the settings ask for. */
    public static boolean permits(EffectiveSettings settings, ToolExecutionContext context) {
        return context.permissions().containsAll(settings.permissions());
    }

    /** The refusal. It does not say which permission is missing, since a model cannot act on that. */
    public static ToolError denial(Call call) {
        return new ToolError(
                ToolErrorCode.PERMISSION_DENIED,
                "The user is not permitted to run tool " + call.toolName() + ". Do not retry; tell the user.");
    }
}
