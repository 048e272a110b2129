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

    private static final String STORED = "[To read the result, call read_artifact with id=%s.]";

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
        // The notice counts towards the limits, so the value is written anew. A stream has left only its text, and
        // if that is a preview, writing it again would store the preview in place of the whole.
        String kept = rendered.value() == null ? output.artifactId() : null;
        String text = kept == null ? output.content() : STORED.formatted(kept);
        Outcome again = new Outcome.Completed(Objects.requireNonNullElse(rendered.value(), text), history);
        ResultRenderer.Rendered noticed =
                renderedIn(new ResultRenderer(services, call.tool(), Repeats.NOTICE).render(call, again));
        // A second cut of a stream's text would report the preview's size as that of the whole.
        if (noticed == null
                || (rendered.value() == null && !noticed.output().content().endsWith(text))) {
            return outcome;
        }
        Output shown =
                kept == null ? noticed.output() : new Output(noticed.output().content(), kept);
        return new Outcome.Completed(new ResultRenderer.Rendered(shown, rendered.value(), false), history);
    }

    private static ResultRenderer.@Nullable Rendered renderedIn(Outcome outcome) {
        return outcome instanceof Outcome.Completed completed
                        && completed.value() instanceof ResultRenderer.Rendered rendered
                ? rendered
                : null;
    }
}
