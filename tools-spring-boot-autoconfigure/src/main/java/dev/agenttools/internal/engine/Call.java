package dev.agenttools.internal.engine;

import dev.agenttools.ToolConfig;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.settings.EffectiveSettings;
import dev.agenttools.internal.support.Contexts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One call on its way down the guards. A guard that wants to change it passes on a copy.
 *
 * @param id the model's id for the call, or empty
 * @param parent the attempt whose tool made this call
 * @param deadline bounds all attempts and waiting: the context's, or what is left to the parent
 * @param lifetime tells when what the call holds open may be let go
 * @param inline whether attempts run on the thread that waits for them, instead of on a worker
 * @param waited nanoseconds in a queue, which count against the next attempt's timeout
 * @param boundBody null until the arguments are bound
 * @param renderer lets an attempt render its value itself, which saves a second change of thread
 * @param attachments what the steps above have passed down, the latest first
 */
public record Call(
        String id,
        Tool tool,
        ToolExecutionContext context,
        @Nullable Attempt parent,
        Deadline deadline,
        Cancellation cancellation,
        Lifetime lifetime,
        boolean inline,
        long waited,
        @Nullable Body boundBody,
        @Nullable Renderer renderer,
        List<Object> attachments) {

    /** Creates a call, which is nested if the thread or the context belongs to an attempt that is under way. */
    public static Call of(String id, Tool tool, ToolExecutionContext context) {
        Attempt parent = Attempt.enclosing(context);
        Deadline own = Deadline.at(context.deadline());
        return new Call(
                id,
                tool,
                // Otherwise a job that passes each call's context to the next would keep all of them in memory.
                Contexts.detached(context),
                parent,
                parent == null ? own : own.orEarlier(parent.deadline()),
                new Cancellation(),
                new Lifetime(),
                tool.settings().timeoutMode() == ToolConfig.TimeoutMode.INTERRUPT,
                0,
                null,
                null,
                List.of());
    }

    public String toolName() {
        return tool.name();
    }

    public EffectiveSettings settings() {
        return tool.settings();
    }

    /** The tool's code and arguments, which every guard can rely on. */
    public Body body() {
        return Objects.requireNonNull(boundBody);
    }

    public BoundArguments arguments() {
        return body().arguments();
    }

    /** One for a call that no tool made, and one more for each level of nesting. */
    public int depth() {
        return parent == null ? 1 : parent.call().depth() + 1;
    }

    /** The timeout of one attempt. */
    public Duration timeout() {
        return settings().timeoutFor(context);
    }

    /** The deadline of an attempt that starts now. */
    public Deadline nextDeadline() {
        return Deadline.after(timeout()).startedEarlier(waited).orEarlier(deadline);
    }

    public boolean isCancelled() {
        return cancellation.isCancelled();
    }

    /** Waits for an event, and tells whether it came before the limit and the call's cancellation. */
    public boolean await(CompletableFuture<?> event, Deadline limit) {
        return cancellation.await(event, limit);
    }

    /** Why a wait of this call has ended without its event. */
    public ToolException stopped(Deadline limit, boolean started) {
        return isCancelled() && !limit.hasPassed()
                ? StoppedException.cancelled(this)
                : StoppedException.timedOut(this, limit, started);
    }

    public Call withBody(Body body) {
        return copy(inline, waited, body, renderer);
    }

    /** A guard that looks at the tool's value passes null, so that the value is rendered after it. */
    public Call withRenderer(@Nullable Renderer other) {
        return copy(inline, waited, boundBody, other);
    }

    public Call withInline(boolean other) {
        return copy(other, waited, boundBody, renderer);
    }

    public Call afterWaiting(long nanos) {
        return copy(inline, nanos, boundBody, renderer);
    }

    /** A copy that carries an object for the steps below. */
    public Call withAttachment(Object attachment) {
        List<Object> more = new ArrayList<>(attachments.size() + 1);
        more.add(attachment);
        more.addAll(attachments);
        return new Call(
                id, tool, context, parent, deadline, cancellation, lifetime, inline, waited, boundBody, renderer, more);
    }

    /** The latest attachment of a type, or null. */
    public <T> @Nullable T attachment(Class<T> type) {
        for (Object attachment : attachments) {
            if (type.isInstance(attachment)) {
                return type.cast(attachment);
            }
        }
        return null;
    }

    private Call copy(boolean inline, long waited, @Nullable Body body, @Nullable Renderer renderer) {
        return new Call(
                id,
                tool,
                context,
                parent,
                deadline,
                cancellation,
                lifetime,
                inline,
                waited,
                body,
                renderer,
                attachments);
    }

    /** Turns a tool's value into what the caller gets, on the attempt's thread and within its deadline. */
    @FunctionalInterface
    public interface Renderer {

        Object render(@Nullable Object value, Attempt attempt) throws Exception;
    }
}
