package dev.agenttools.internal.registry;

import dev.agenttools.internal.breaker.Breakers;
import dev.agenttools.internal.budget.Budgets;
import dev.agenttools.internal.engine.AttemptRunner;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.loops.Repeats;
import dev.agenttools.internal.snapshot.Pins;
import dev.agenttools.internal.switches.Switches;
import dev.agenttools.internal.untrusted.Marks;

/** What guards a run of calls, where the other guards look at one call at a time. */
public record Limits(Switches switches, Pins pins, Breakers breakers, Budgets budgets, Marks marks, Repeats repeats) {

    /** Marks a call's conversation if the outcome holds untrusted text, and withholds the text if that fails. */
    Outcome markIfUntrusted(Call call, Outcome outcome, AttemptRunner runner) {
        String source = marks.sourceOf(call, outcome);
        if (source == null) {
            return outcome;
        }
        Object value = outcome instanceof Outcome.Completed completed ? completed.value() : null;
        String artifactId = value instanceof ResultRenderer.Rendered rendered
                ? rendered.output().artifactId()
                : null;
        Outcome marked = marks.mark(call, outcome, source, artifactId);
        if (marked.failure() != null) {
            runner.discard(value);
        }
        return marked;
    }
}
