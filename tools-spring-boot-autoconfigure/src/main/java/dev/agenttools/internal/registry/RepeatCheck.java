package dev.agenttools.internal.registry;

import dev.agenttools.internal.engine.BoundArguments;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.History;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.loops.Repeats;
import dev.agenttools.internal.output.Output;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Counts a model's call among those of its conversation, and puts the notice before a result that it keeps asking for.
 *
 * @param arguments what identifies them, or null if the call is not counted
 */
record RepeatCheck(
        Services services,
        Call call,
        Object scope,
        @Nullable String arguments) {

    /** Reads the arguments before the tool can change them. */
    static RepeatCheck before(Services services, Call call, Object scope, BoundArguments bound) {
        return new RepeatCheck(
                services,
                call,
                scope,
                !Repeats.counts(call.tool()) ? null : bound.isLarge() ? bound.sent() : bound.meaning());
    }

    Outcome after(Outcome outcome) {
        Repeats repeats = services.limits().repeats();
        History history = outcome.history();
        ResultRenderer.Rendered rendered = renderedIn(outcome);
        // Two screenshots have the same text.
        if (arguments == null || rendered == null || !rendered.output().media().isEmpty()) {
            repeats.noteEffect(scope, history.effect());
            return outcome;
        }
        Output output = rendered.output();
        // Each result that is too long gets an artifact of its own.
        String content = output.artifactId() == null
                ? output.content()
                : output.content().replace(output.artifactId(), "");
        if (!repeats.count(scope, call, arguments, content, history.effect()) || rendered.replayed()) {
            return outcome;
        }
        // The notice counts towards the limits, so the value is written anew. A stream has left only its text.
        Outcome again = new Outcome.Completed(Objects.requireNonNullElse(rendered.value(), output.content()), history);
        ResultRenderer.Rendered noticed =
                renderedIn(new ResultRenderer(services, call.tool(), Repeats.NOTICE).render(call, again));
        return noticed == null
                ? outcome
                : new Outcome.Completed(
                        new ResultRenderer.Rendered(noticed.output(), rendered.value(), false), history);
    }

    private static ResultRenderer.@Nullable Rendered renderedIn(Outcome outcome) {
        return outcome instanceof Outcome.Completed completed
                        && completed.value() instanceof ResultRenderer.Rendered rendered
                ? rendered
                : null;
    }
}
