package dev.agenttools.internal.engine;

import dev.agenttools.ToolConfig.TimeoutMode;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.settings.EffectiveSettings;
import dev.agenttools.internal.transaction.Transactions;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One call on its way through the guards: what it is for, what bounds it, and what has become of it so far. */
public final class Call {

    private static final String EFFECT_WARNING = " It may still have taken effect, so check before you call it again.";

    private final ToolDefinition tool;
    private final EffectiveSettings settings;
    private final String id;
    private final ToolExecutionContext context;
    private final @Nullable Attempt enclosing;
    private final int depth;
    private final Deadline deadline;
    private final AttemptDeadlines deadlines;
    private final CallerThread caller = new CallerThread();
    private final AtomicInteger attempts = new AtomicInteger();

    private volatile @Nullable ToolBody body;
    private volatile @Nullable Placement placement;
    private volatile @Nullable Runnable onCancel;
    private volatile @Nullable Runnable onDisown;
    private volatile @Nullable String approvedBy;
    private volatile @Nullable Function<@Nullable Object, TimeoutGuard.@Nullable Work> serialization;
    private volatile boolean retryForbidden;
    private volatile boolean effectUnknown;
    private volatile boolean hasNested;
    private volatile boolean cancelled;
    private volatile @Nullable CompletableFuture<?> listening;
    private volatile boolean cached;
    private volatile boolean involvesConfirmation;
    private volatile Class<?> valueType = Object.class;

    /** Creates a call, which is nested if the context or the thread belongs to an attempt. */
    public Call(ToolDefinition tool, EffectiveSettings settings, String id, ToolExecutionContext context) {
        this.tool = tool;
        this.settings = settings;
        this.id = id;
        this.context = context;
        this.enclosing = Attempt.enclosing(context);
        this.depth = enclosing == null ? 1 : enclosing.call().depth + 1;
        if (enclosing != null) {
            enclosing.call().hasNested = true;
        }
        Instant until = context.deadline();
        Deadline own = until == null ? Deadline.NEVER : Deadline.after(Duration.between(Instant.now(), until));
        this.deadline = enclosing == null ? own : own.orEarlier(enclosing.adopt(this));
        this.deadlines = new AttemptDeadlines(settings.timeoutFor(context), deadline);
    }

    /** The context of the tool call that this thread is running, if any. */
    public static @Nullable ToolExecutionContext enclosingContext() {
        Attempt current = Attempt.current();
        return current == null ? null : current.call().context;
    }

    public ToolDefinition tool() {
        return tool;
    }

    public EffectiveSettings settings() {
        return settings;
    }

    /** The model's id for the call, or empty. */
    public String id() {
        return id;
    }

    public ToolExecutionContext context() {
        return context;
    }

    /** The call whose tool made this one, if any. */
    public @Nullable Call parent() {
        return enclosing == null ? null : enclosing.call();
    }

    @Nullable
    Attempt enclosing() {
        return enclosing;
    }

    /** One for a call that no tool made, and one more for each level of nesting. */
    public int depth() {
        return depth;
    }

    /** Bounds all attempts and waiting: the context's deadline, or what is left to the enclosing attempt. */
    public Deadline deadline() {
        return deadline;
    }

    /** The tool with its final arguments, which every guard can rely on. */
    public ToolBody body() {
        return Objects.requireNonNull(body);
    }

    /** Supplies the body, before the call enters the guards. */
    public void attach(ToolBody body) {
        this.body = body;
    }

    /**
     * Has the attempt serialize the tool's value and answer with the outcome. That is only right where no guard or
     * advice looks at the value.
     *
     * @param serialization gives the work for a value, or null to answer with the value itself
     */
    public void serializeInAttempt(Function<@Nullable Object, TimeoutGuard.@Nullable Work> serialization) {
        this.serialization = serialization;
    }

    TimeoutGuard.@Nullable Work serializationOf(@Nullable Object value) {
        Function<@Nullable Object, TimeoutGuard.@Nullable Work> wanted = serialization;
        return wanted == null ? null : wanted.apply(value);
    }

    /** Notes that the tool has returned or was left running, so that no later failure means that nothing happened. */
    public void markEffectUnknown() {
        effectUnknown = true;
    }

    public boolean isEffectUnknown() {
        return effectUnknown;
    }

    /** Whether the tool has called another, whose refusal it may be passing on. */
    public boolean hasNested() {
        return hasNested;
    }

    /** Rules out another attempt, because running the tool again could not end any better. */
    public void forbidRetry() {
        retryForbidden = true;
    }

    public boolean isRetryForbidden() {
        return retryForbidden;
    }

    /** Says how to take the value out of the cache again. */
    public void onDisown(Runnable action) {
        onDisown = action;
    }

    /** Declares that the value could not be written after all, so that it is not kept as a success. */
    public void disownValue() {
        Runnable action = onDisown;
        if (action != null && !cancelled) {
            action.run();
        }
    }

    /** Declares the type of value that the tool's method gives, outside any future. */
    public void expect(Class<?> type) {
        valueType = type;
    }

    public Class<?> valueType() {
        return valueType;
    }

    /**
     * Declares that no thread will wait for the guards' answer.
     *
     * @param listening completes once something listens for the answer. No attempt starts sooner, since a quick one
     *     would otherwise leave its answer to a second worker.
     */
    public void detach(CompletableFuture<?> listening) {
        this.listening = listening;
    }

    public boolean isDetached() {
        return listening != null;
    }

    /** How often the tool has been started. */
    public int attempts() {
        return attempts.get();
    }

    public @Nullable String approvedBy() {
        return approvedBy;
    }

    public void markApproved(String approver) {
        approvedBy = approver;
    }

    public boolean isCached() {
        return cached;
    }

    public void markCached() {
        cached = true;
    }

    /** Whether a call that this one led to needed confirmation, so that its result holds for this call alone. */
    public boolean involvesConfirmation() {
        return involvesConfirmation;
    }

    public void markInvolvesConfirmation() {
        involvesConfirmation = true;
    }

    /** Waits for an answer and throws its failure as it is. An interrupt cancels the call, and stays set. */
    public <T extends @Nullable Object> T await(CompletableFuture<T> answer) throws Throwable {
        try {
            caller.await(answer);
        } catch (InterruptedException ex) {
            cancel();
            Thread.currentThread().interrupt();
            throw cancellation();
        }
        return Futures.valueOf(answer);
    }

    /** Stops whatever the call is waiting for, and lets nothing further start. */
    public void cancel() {
        cancelled = true;
        Runnable action = onCancel;
        if (action != null) {
            action.run();
        }
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** Says how to stop the one thing that the call now waits for. The action must be harmless to repeat. */
    public void onCancel(Runnable action) {
        onCancel = action;
        if (cancelled) {
            action.run();
        }
    }

    /** Lets go of the enclosing attempt. */
    public void close() {
        if (enclosing != null) {
            enclosing.release(this);
        }
    }

    public ToolException cancellation() {
        String message = "The call of tool " + tool.name() + " was cancelled";
        return new ToolException(new ToolError(ToolErrorCode.CANCELLED, withEffectWarning(message)));
    }

    /** Adds that the tool may have taken effect, if it was started and is not read-only. */
    public String withEffectWarning(String message) {
        if (settings.readOnly() || attempts() == 0 || message.contains(EFFECT_WARNING)) {
            return message;
        }
        return message + (message.endsWith(".") ? "" : ".") + EFFECT_WARNING;
    }

    /** Decides where attempts run. The first use is on the thread that came through the guards. */
    Placement placement(Workers workers) {
        Placement decided = placement;
        if (decided == null) {
            boolean joins = !isDetached() && Transactions.isActive();
            decided = joins || (!isDetached() && settings.timeoutMode() == TimeoutMode.INTERRUPT)
                    ? new Placement(caller.claim(), true, joins)
                    : new Placement(onceListening(workers.withThisThreadsContext()), false, false);
            placement = decided;
        }
        return decided;
    }

    private Placement.Host onceListening(Placement.Host host) {
        CompletableFuture<?> gate = listening;
        return gate == null ? host : attempt -> gate.thenRun(() -> attempt.startOn(host));
    }

    public boolean joinsTransaction() {
        Placement decided = placement;
        return decided != null && decided.joinsTransaction();
    }

    void countAttempt(Deadline attemptDeadline) {
        deadlines.started(attemptDeadline);
        attempts.incrementAndGet();
    }

    AttemptDeadlines deadlines() {
        return deadlines;
    }
}
