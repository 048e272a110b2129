package dev.agenttools.internal.engine;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a tool under a deadline: it waits for a slot, runs, and may then wait for the tool's future. A timeout or
 * a cancellation <i>stops</i> it, which answers the caller; it <i>ends</i>, and frees its slot, when the tool does.
 */
public final class Attempt implements ToolExecutionContext.Budget {

    private static final ThreadLocal<@Nullable Attempt> CURRENT = new ThreadLocal<>();

    private enum Phase {
        WAITING,
        ADMITTED,
        RUNNING,
        ENDED
    }

    private final Call call;
    private final Deadline timeout;
    private final Placement placement;
    private final TimeoutGuard guard;
    private final TimeoutGuard.@Nullable Work work;
    private final CompletableFuture<@Nullable Object> answer = new CompletableFuture<>();

    // The monitor settles the race between stopping and ending, and keeps an interrupt from reaching a thread that
    // has left the tool.
    private Phase phase = Phase.WAITING;
    private @Nullable Thread thread;
    private @Nullable Set<Call> nested;
    private boolean interruptWasCallers;
    private volatile Deadline deadline;
    private volatile @Nullable ToolException stopped;
    private volatile @Nullable Future<?> alarm;
    private volatile @Nullable CompletableFuture<@Nullable Object> returned;

    /** Prepares to run the call's tool or, if it is given, work on the tool's result. */
    Attempt(Call call, Deadline deadline, Placement placement, TimeoutGuard guard, TimeoutGuard.@Nullable Work work) {
        this.call = call;
        this.timeout = deadline;
        this.deadline = deadline;
        this.placement = placement;
        this.guard = guard;
        this.work = work;
    }

    /** The attempt whose tool this thread is running. */
    public static @Nullable Attempt current() {
        return CURRENT.get();
    }

    /** The attempt that a new call is nested in. A tool can take its context along to a thread of its own. */
    static @Nullable Attempt enclosing(ToolExecutionContext context) {
        Attempt current = current();
        return current == null && context.budget().orElse(null) instanceof Attempt carried ? carried : current;
    }

    public Call call() {
        return call;
    }

    CompletableFuture<@Nullable Object> start() {
        call.onCancel(() -> stop(call::cancellation));
        if (deadline.hasPassed()) {
            timeOut();
        } else if (stopped == null) {
            arm();
            guard.limit().enter(this, work != null);
        }
        return answer;
    }

    /** Takes a slot and starts the tool; false if the attempt has been stopped and leaves the slot to another. */
    boolean admit() {
        synchronized (this) {
            if (phase != Phase.WAITING) {
                return false;
            }
            phase = Phase.ADMITTED;
        }
        startOn(placement.host());
        return true;
    }

    void startOn(Placement.Host host) {
        try {
            host.run(this);
        } catch (RejectedExecutionException | OutOfMemoryError ex) {
            String message = "Tool " + call.tool().name() + " cannot be started now. Try again later.";
            stop(() -> new ToolException(new ToolError(ToolErrorCode.UNAVAILABLE, message), ex));
        }
    }

    /** Runs the tool on the current thread, with the caller's context if that is another thread's. */
    void runIn(@Nullable ThreadContext callers) {
        if (deadline.hasPassed()) {
            timeOut();
        }
        synchronized (this) {
            if (phase != Phase.ADMITTED) {
                return;
            }
            phase = Phase.RUNNING;
            thread = Thread.currentThread();
            if (work == null) {
                call.countAttempt(deadline);
            }
        }
        Attempt outer = CURRENT.get();
        CURRENT.set(this);
        CompletableFuture<@Nullable Object> result;
        try {
            result = callers == null ? runTool() : callers.get(this::runTool);
        } catch (Throwable failure) {
            result = CompletableFuture.failedFuture(failure);
        }
        returned = result;
        leaveThread(outer);
        result.whenComplete(this::end);
        if (stopped != null) {
            result.cancel(true);
        }
    }

    private CompletableFuture<@Nullable Object> runTool() {
        try {
            ToolExecutionContext context =
                    call.context().toBuilder().budget(this).build();
            return Futures.of(
                    work != null ? work.run(context) : serialized(call.body().run(context), context));
        } catch (Throwable failure) {
            if (placement.onCaller() && failure instanceof InterruptedException && stopped == null) {
                interruptWasCallers = true;
                call.cancel();
            }
            return CompletableFuture.failedFuture(failure);
        }
    }

    /** Serializes the value here if the call wants that, which saves it a second change of thread. */
    private @Nullable Object serialized(@Nullable Object value, ToolExecutionContext context) throws Throwable {
        TimeoutGuard.Work writing = call.serializationOf(value);
        if (writing == null || isCancelled()) {
            return value;
        }
        call.forbidRetry();
        call.markEffectUnknown();
        deadline = call.deadlines().serializing();
        return writing.run(context);
    }

    private void leaveThread(@Nullable Attempt outer) {
        CURRENT.set(outer);
        synchronized (this) {
            thread = null;
            if (stopped != null || !placement.onCaller()) {
                Thread.interrupted();
            }
        }
        // The flag that was just cleared may also have been meant for the enclosing attempt.
        if (interruptWasCallers || (outer != null && outer.stopped != null)) {
            Thread.currentThread().interrupt();
        }
    }

    private void end(@Nullable Object value, @Nullable Throwable failure) {
        if (deadline.hasPassed()) {
            // A nested call that used up the time can return before the alarm rings.
            timeOut();
        }
        synchronized (this) {
            phase = Phase.ENDED;
        }
        disarm();
        guard.limit().leave();
        ToolException reason = stopped;
        if (reason != null) {
            guard.abandoned(-1);
            answer.completeExceptionally(reason);
            call.body().discard(value);
        } else if (failure != null) {
            answer.completeExceptionally(Futures.unwrap(failure));
        } else {
            answer.complete(value);
        }
    }

    private void timeOut() {
        stop(() -> new AttemptTimeoutException(call, timeout, phase == Phase.RUNNING));
    }

    private void stop(Supplier<ToolException> why) {
        ToolException reason;
        Phase was;
        boolean callerIsBusy;
        List<Call> children;
        synchronized (this) {
            if (phase == Phase.ENDED || stopped != null) {
                return;
            }
            reason = why.get();
            stopped = reason;
            was = phase;
            children = nested == null ? List.of() : List.copyOf(nested);
            callerIsBusy = thread != null && placement.onCaller();
            if (was == Phase.RUNNING) {
                guard.abandoned(1);
                call.markEffectUnknown();
            } else {
                phase = Phase.ENDED;
            }
            if (thread != null) {
                thread.interrupt();
            }
        }
        disarm();
        children.forEach(Call::cancel);
        CompletableFuture<@Nullable Object> result = returned;
        if (was == Phase.WAITING) {
            guard.limit().withdraw(this);
        } else if (was == Phase.ADMITTED) {
            guard.limit().leave();
        } else if (result != null && !result.isDone()) {
            // Cancelling runs the tool's own callbacks, which may block.
            guard.workers().executeOrRun(() -> result.cancel(true));
        }
        if (!callerIsBusy) {
            answer.completeExceptionally(reason);
        }
    }

    private void arm() {
        try {
            if (!deadline.isNever()) {
                alarm = guard.workers().schedule(this::ring, deadline.remaining());
            }
        } catch (RejectedExecutionException ex) {
            call.cancel();
        }
    }

    private void ring() {
        if (deadline.hasPassed()) {
            timeOut();
        } else {
            arm();
        }
    }

    private void disarm() {
        Future<?> armed = alarm;
        if (armed != null) {
            armed.cancel(false);
        }
    }

    /** Makes a call share this attempt's fate, and returns its deadline. An attempt that is over binds nobody. */
    synchronized Deadline adopt(Call child) {
        if (stopped != null) {
            child.cancel();
        } else if (phase == Phase.ENDED) {
            return Deadline.NEVER;
        } else {
            if (nested == null) {
                nested = new HashSet<>();
            }
            nested.add(child);
        }
        return deadline;
    }

    synchronized void release(Call child) {
        if (nested != null) {
            nested.remove(child);
        }
    }

    @Override
    public boolean isCancelled() {
        return stopped != null || (!answer.isDone() && (deadline.hasPassed() || isInStoppedAttempt()));
    }

    /** On a thread that they share, the enclosing attempt's interrupt arrives ahead of its cancellation. */
    private boolean isInStoppedAttempt() {
        Attempt outer = call.enclosing();
        return outer != null && (outer.stopped != null || outer.isInStoppedAttempt());
    }

    @Override
    public Optional<Duration> remaining() {
        return deadline.isNever() ? Optional.empty() : Optional.of(Duration.ofNanos(Math.max(0, deadline.remaining())));
    }
}
