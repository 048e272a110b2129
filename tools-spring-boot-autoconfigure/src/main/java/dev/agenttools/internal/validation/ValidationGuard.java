package dev.agenttools.internal.validation;

import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Enforces the arguments' constraints, so that nobody is asked to confirm a call that could not run. */
public final class ValidationGuard implements Guard {

    @Override
    public CompletableFuture<@Nullable Object> intercept(Call call, Chain chain) {
        call.body().validate();
        return chain.proceed(call);
    }
}
