package dev.agenttools.internal.permission;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.settings.EffectiveSettings;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Refuses a caller who lacks any of the tool's permissions. */
public final class PermissionGuard implements Guard {

    @Override
    public CompletableFuture<@Nullable Object> intercept(Call call, Chain chain) {
        check(call);
        return chain.proceed(call);
    }

    /** Whether the context has every permission that the settings ask for. */
    public static boolean permits(EffectiveSettings settings, ToolExecutionContext context) {
        return settings.permissions().isEmpty() || context.permissions().containsAll(settings.permissions());
    }

    /** Throws the refusal if the caller may not run the tool. */
    public static void check(Call call) {
        if (!permits(call.settings(), call.context())) {
            throw new ToolException(denial(call));
        }
    }

    /** The refusal. It does not say which permission is missing, since a model cannot act on that. */
    public static ToolError denial(Call call) {
        return new ToolError(
                ToolErrorCode.PERMISSION_DENIED,
                "The user is not permitted to run tool " + call.tool().name() + ". Do not retry; tell the user.");
    }
}
