package dev.agenttools.internal.springai;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolProgressEvent;
import dev.agenttools.ToolResult;
import dev.agenttools.internal.engine.ThreadContext;
import dev.agenttools.internal.registry.Requester;
import dev.agenttools.springai.ToolLoop.Listener;
import dev.agenttools.springai.ToolLoop.Result;
import dev.agenttools.springai.ToolLoop.Status;
import dev.agenttools.springai.ToolLoopEvent;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.Prompt;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.scheduler.Schedulers;

/**
 * Drives a {@link LoopRun} for one subscriber. Its steps run as the requester on Reactor's threads for blocking work.
 * Disposing interrupts the step that is under way, which cancels its calls.
 */
final class LoopStream implements Listener {

    private final FluxSink<ChatResponse> sink;
    private final Requester requester;
    private final Function<Prompt, Flux<ChatResponse>> model;
    private final Disposable.Swap task = Disposables.swap();
    private final Disposable.Swap reply = Disposables.swap();

    /** Keeps a cancelled run from being closed, and so from being resumed, while its step still runs. */
    private final Lock lock = new ReentrantLock();

    private final IdentityHashMap<ToolCall, Integer> running = new IdentityHashMap<>();

    private @Nullable LoopRun run;
    private int started;
    private int ended;

    private LoopStream(FluxSink<ChatResponse> sink, Requester requester, Function<Prompt, Flux<ChatResponse>> model) {
        this.sink = sink;
        this.requester = requester;
        this.model = model;
    }

    /**
     * The model's chunks and the {@link LoopEvents} of a run for the current thread's user, or the Reactor context's.
     *
     * @param opener starts or resumes the run, and gives null if there is none
     */
    static Flux<ChatResponse> of(
            LoopSettings settings,
            ToolExecutionContext context,
            Opener opener,
            Function<Prompt, Flux<ChatResponse>> model) {
        Requester asking = Requester.capture();
        ToolExecutionContext given = asking.run(Map.of(), context, Function.identity());
        // A resolver may read what only this thread has. Without an owner, the user is still to come from Reactor.
        ToolExecutionContext caller =
                settings.pausedRuns() != null && given.owner().isPresent() && !Schedulers.isInNonBlockingThread()
                        ? settings.pausedRuns().resolve(given)
                        : given;
        return Flux.create(sink -> {
            Requester requester =
                    asking.run(Map.of(), caller, same -> ThreadContext.callIn(sink.contextView(), Requester::capture));
            LoopStream stream = new LoopStream(sink, requester, model);
            sink.onCancel(stream::cancel);
            stream.step(() -> {
                stream.run = opener.open(settings.with(stream), caller);
                return stream.advance(null);
            });
        });
    }

    @Override
    public void onToolCall(ToolCall call) {
        running.put(call, ++started);
        emit(new ToolLoopEvent.CallStarted(started, nameOf(call)));
    }

    @Override
    public void onToolProgress(ToolCall call, ToolProgressEvent report) {
        Integer number = running.get(call);
        if (number != null) {
            sink.next(LoopEvents.chunkOf(new ToolLoopEvent.CallProgress(
                    number, report.toolName(), report.done(), report.total(), report.message())));
        }
    }

    @Override
    public void onToolResult(ToolCall call, ToolResult result) {
        running.remove(call);
        emit(new ToolLoopEvent.CallEnded(++ended, nameOf(call), result.outcome()));
    }

    /** Gives what follows the step: the end of the stream, or the model's next turn. */
    private Runnable advance(@Nullable ChatResponse response) {
        if (run == null) {
            return sink::complete;
        }
        Result result = run.advance(response);
        if (result != null) {
            return () -> finish(result);
        }
        Prompt prompt = run.prompt();
        return () -> ask(prompt);
    }

    private void ask(Prompt prompt) {
        StreamedReply turn = new StreamedReply();
        // The model may answer on this very thread, and the next turn may then start before subscribe() returns.
        Disposable.Swap subscription = Disposables.swap();
        reply.replace(subscription);
        subscription.replace(turn.read(Flux.defer(() -> model.apply(prompt)))
                .contextWrite(sink.contextView())
                .subscribe(
                        sink::next,
                        failure -> step(() -> {
                            throw Objects.requireNonNull(run).modelFailed(failure);
                        }),
                        () -> step(() -> advance(turn.whole()))));
    }

    private void finish(Result result) {
        boolean isDirect = result.status() == Status.COMPLETED
                && result.messages().get(result.messages().size() - 1) instanceof ToolResponseMessage;
        if (isDirect) {
            sink.next(LoopEvents.textOf(result.text()));
        }
        sink.next(LoopEvents.endOf(result, ""));
        sink.complete();
    }

    private void step(ThreadContext.Task<Runnable, RuntimeException> work) {
        Disposable.Swap scheduled = Disposables.swap();
        task.replace(scheduled);
        scheduled.replace(Schedulers.boundedElastic().schedule(() -> {
            try {
                requester.run(Map.of(), ToolExecutionContext.empty(), unused -> {
                    exclusively(work).run();
                    return true;
                });
            } catch (RuntimeException | Error ex) {
                close();
                if (!sink.isCancelled()) {
                    sink.error(ex);
                }
            }
        }));
    }

    private Runnable exclusively(ThreadContext.Task<Runnable, RuntimeException> work) {
        lock.lock();
        try {
            return sink.isCancelled() ? () -> {} : work.call();
        } finally {
            lock.unlock();
        }
    }

    private void emit(ToolLoopEvent event) {
        sink.next(LoopEvents.chunkOf(event));
        if (sink.isCancelled()) {
            // Reactor does not interrupt a task whose own thread disposes it, as an operator like take() does.
            Thread.currentThread().interrupt();
        }
    }

    /** An unknown name is the model's own text, which may hold anything. */
    private String nameOf(ToolCall call) {
        return run != null && run.hasTool(call.name()) ? call.name() : "";
    }

    private void cancel() {
        task.dispose();
        reply.dispose();
        Schedulers.boundedElastic().schedule(this::close);
    }

    private void close() {
        lock.lock();
        try {
            if (run != null) {
                run.close();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Starts or resumes a run. */
    @FunctionalInterface
    interface Opener {

        @Nullable
        LoopRun open(LoopSettings settings, ToolExecutionContext caller);
    }
}
