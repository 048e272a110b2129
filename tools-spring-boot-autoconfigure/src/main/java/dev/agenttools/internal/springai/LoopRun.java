package dev.agenttools.internal.springai;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.engine.WriteOrder;
import dev.agenttools.internal.format.CutOffCalls;
import dev.agenttools.internal.format.StopReason;
import dev.agenttools.springai.ToolLoop;
import dev.agenttools.springai.ToolLoop.AbortedException;
import dev.agenttools.springai.ToolLoop.Listener;
import dev.agenttools.springai.ToolLoop.Result;
import dev.agenttools.springai.ToolLoop.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;

/** One run of a {@link ToolLoop}. */
public final class LoopRun {

    private static final Log logger = LogFactory.getLog(ToolLoop.class);

    private final LoopSettings settings;
    private final AbortFactory abort;
    private final MessageHistory history;
    private final BoundToolbox bound;
    private final FailureCounter failures = new FailureCounter();
    private final List<ToolResult> results = new ArrayList<>();
    private int turns;
    private boolean cutOff;
    private boolean paused;

    public LoopRun(
            LoopSettings settings,
            MessageHistory history,
            Toolbox toolbox,
            ToolExecutionContext context,
            AbortFactory abort) {
        this.settings = settings;
        this.abort = abort;
        this.history = history;
        this.bound = new BoundToolbox(toolbox, context);
    }

    public Result toEnd() {
        Result result = runOpenCalls();
        while (result == null) {
            if (Thread.currentThread().isInterrupted()) {
                throw abort.create("The run was interrupted", null, history.messages());
            }
            if (turns == settings.maxTurns()) {
                return finish(Status.TURN_LIMIT_REACHED, history.lastReplyText(), List.of());
            }
            if (!askModel()) {
                return finish(Status.COMPLETED, "", List.of());
            }
            result = history.openCalls().isEmpty() && !paused
                    ? finish(Status.COMPLETED, history.lastReplyText(), List.of())
                    : runOpenCalls();
        }
        return result;
    }

    /** Returns false if the model, having its results, has nothing more to say. */
    private boolean askModel() {
        ToolCallingChatOptions options = options();
        Prompt prompt =
                new Prompt(OutgoingMessages.of(history.messages(), List.of(bound), toolContextOf(options)), options);
        ChatResponse response;
        try {
            response = settings.model().call(prompt);
        } catch (RuntimeException ex) {
            throw abort.create("The model failed in turn " + (turns + 1), ex, history.messages());
        }
        turns++;
        cutOff = ChatResponses.isCutOff(response);
        StopReason stop = ChatResponses.stopReasonOf(response);
        paused = stop == StopReason.PAUSED;
        if (!stop.endsTurn() && !paused) {
            throw abort.create(
                    "Turn " + turns + " ended as " + ChatResponses.finishReasonOf(response), null, history.messages());
        }
        if (response.getResults().isEmpty()) {
            if (!results.isEmpty()) {
                return false;
            }
            throw abort.create("The model gave no reply in turn " + turns, null, history.messages());
        }
        history.add(ChatResponses.messageOf(response));
        notifyListeners(listener -> listener.onModelResponse(turns, response));
        return true;
    }

    /** Runs the calls that lack an answer, and gives the run's result if they end it. */
    private @Nullable Result runOpenCalls() {
        List<ToolCall> calls = history.openCalls();
        if (calls.isEmpty()) {
            return null;
        }
        calls.forEach(call -> notifyListeners(listener -> listener.onToolCall(call)));

        List<ToolResult> batch = bound.callAll(
                CutOffCalls.withLastRefused(calls, cutOff),
                toolContextOf(options()),
                new WriteOrder(() -> DoneCalls.in(history.messages())).resuming(history.awaitedApprovals()));
        results.addAll(batch);
        boolean isWholeBatch = history.answer(batch);
        for (int i = 0; i < calls.size(); i++) {
            ToolCall call = calls.get(i);
            ToolResult result = batch.get(i);
            notifyListeners(listener -> listener.onToolResult(call, result));
        }
        List<String> approvals = batch.stream()
                .flatMap(result -> MessageHistory.approvalOf(result).stream())
                .distinct()
                .toList();
        if (!approvals.isEmpty()) {
            return finish(Status.WAITING_FOR_APPROVAL, history.lastReplyText(), approvals);
        }
        if (isWholeBatch && batch.stream().allMatch(bound::returnsDirect)) {
            String text = batch.stream().map(ToolResult::content).collect(Collectors.joining("\n"));
            return finish(Status.COMPLETED, text, List.of());
        }
        return failures.record(calls, batch) >= settings.maxRepeatedFailures()
                ? finish(Status.REPEATED_FAILURE, history.lastReplyText(), List.of())
                : null;
    }

    /** We build the options for each turn, because a call may have changed the toolbox. */
    private ToolCallingChatOptions options() {
        // A model client accepts only its own type of options.
        ChatOptions.Builder<?> own = settings.model().getOptions().mutate();
        ToolCallingChatOptions.Builder<?> builder = own instanceof ToolCallingChatOptions.Builder<?> withTools
                ? withTools
                : ToolCallingChatOptions.builder().combineWith(own);
        if (settings.options() != null) {
            builder.combineWith(settings.options());
        }
        return builder.toolCallbacks(bound.callbacks()).build();
    }

    private static Map<String, Object> toolContextOf(ToolCallingChatOptions options) {
        return ToolContexts.withoutExecutionContext(Objects.requireNonNullElse(options.getToolContext(), Map.of()));
    }

    private Result finish(Status status, String text, List<String> approvals) {
        Result result = new Result(status, text, history.messages(), List.copyOf(results), approvals, turns);
        notifyListeners(listener -> listener.onFinish(result));
        return result;
    }

    private void notifyListeners(Consumer<Listener> step) {
        for (Listener listener : settings.listeners()) {
            try {
                step.accept(listener);
            } catch (RuntimeException ex) {
                // The exception's message may quote arguments, and there is no redactor here.
                logger.warn("Listener " + listener.getClass().getName() + " threw "
                        + ex.getClass().getName() + ". The run goes on.");
            }
        }
    }

    /** Creates the loop's exception, whose constructor is not public. */
    @FunctionalInterface
    public interface AbortFactory {

        AbortedException create(String message, @Nullable Throwable cause, List<Message> messages);
    }
}
