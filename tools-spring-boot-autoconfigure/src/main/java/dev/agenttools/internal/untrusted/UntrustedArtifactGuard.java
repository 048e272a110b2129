package dev.agenttools.internal.untrusted;

import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Outcome;

/** Passes an artifact's mark on to the conversation that reads it, which need not be the one that it came from. */
record UntrustedArtifactGuard(Marks marks) implements Guard {

    @Override
    public Outcome intercept(Call call, Chain chain) {
        String source = marks.markOfArtifact(
                        call, String.valueOf(call.arguments().byName().get("id")))
                .orElse(null);
        Outcome outcome = chain.proceed(call);
        return source == null || outcome.failure() != null ? outcome : marks.mark(call, outcome, source, null);
    }
}
