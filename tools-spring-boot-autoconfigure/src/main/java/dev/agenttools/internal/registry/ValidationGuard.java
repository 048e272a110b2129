package dev.agenttools.internal.registry;

import dev.agenttools.internal.engine.AttemptRunner;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Outcome;

/** Enforces the arguments' constraints, so that nobody is asked to confirm a call that could not run. */
final class ValidationGuard implements Guard {

    private final AttemptRunner runner;

    ValidationGuard(AttemptRunner runner) {
        this.runner = runner;
    }

    @Override
    public Outcome intercept(Call call, Chain chain) throws Throwable {
        if (call.arguments().isLarge()) {
            runner.step(call, call.nextDeadline(), step -> validate(call)).valueOrThrow();
        } else {
            validate(call);
        }
        return chain.proceed(call);
    }

    private static boolean validate(Call call) {
        call.tool().binder().validate(call.body().target(), call.arguments().values());
        return true;
    }
}
