package dev.agenttools.internal.springai;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.engine.Requester;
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
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;

/** One run of a {@link ToolLoop}. */
public final class LoopRun {

    private static final Log logger = LogFactory.getLog(ToolLoop.class);

    private final LoopSettings settings;
    private final Transcript transcript;
    private final Offer offer;
    private final RepeatedFailures failures = new RepeatedFailures();
    private final List<ToolResult> results = new ArrayList<>();
    private int turns;
    private boolean cutOff;

    public LoopRun(LoopSettings settings, Transcript transcript, Toolbox toolbox, ToolExecutionContext context) {
        this.settings = settings;
        this.transcript = transcript;
        this.offer = new Offer(toolbox, context, Requester.CALLING_THREAD);
    }

    public Result toEnd() {
        Result result = runOpenCalls();
        while (result == null) {
            if (Thread.currentThread().isInterrupted()) {
                throw new AbortedException("The run was interrupted", null, transcript.messages());
            }
            if (turns == settings.maxTurns()) {
                return finish(Status.TURN_LIMIT_REACHED, transcript.lastWords(), List.of());
            }
            if (!askModel()) {
                return finish(Status.COMPLETED, "", List.of());
            }
            result = transcript.openCalls().isEmpty()
                    ? finish(Status.COMPLETED, transcript.lastWords(), List.of())
                    : runOpenCalls();
        }
        return result;
    }

    /** Returns false if the model, having its results, has nothing more to say. */
    private boolean askModel() {
        Prompt prompt = new Prompt(transcript.messages(), options());
        ChatResponse response;
        try {
            response = settings.model().call(prompt);
        } catch (RuntimeException ex) {
            throw new AbortedException("The model failed in turn " + (turns + 1), ex, transcript.messages());
        }
        turns++;
        cutOff = Replies.isCutOff(response);
        if (response.getResults().isEmpty()) {
            if (!results.isEmpty()) {
                return false;
            }
            throw new AbortedException("The model gave no reply in turn " + turns, null, transcript.messages());
        }
        transcript.add(Replies.messageOf(response));
        tell(listener -> listener.onModelResponse(turns, response));
        return true;
    }

    /** Runs the calls that lack an answer, and gives the run's result if they end it. */
    private @Nullable Result runOpenCalls() {
        List<ToolCall> calls = transcript.openCalls();
        if (calls.isEmpty()) {
            return null;
        }
        calls.forEach(call -> tell(listener -> listener.onToolCall(call)));
        Map<String, Object> entries = Objects.requireNonNullElse(options().getToolContext(), Map.of());
        List<ToolResult> batch =
                offer.callAll(cutOff ? Replies.withLastCutOff(calls) : calls, ToolContexts.withoutOurs(entries));
        results.addAll(batch);
        boolean isWholeBatch = transcript.answer(batch);
        for (int i = 0; i < calls.size(); i++) {
            ToolCall call = calls.get(i);
            ToolResult result = batch.get(i);
            tell(listener -> listener.onToolResult(call, result));
        }
        List<String> approvals = batch.stream()
                .flatMap(result -> Transcript.approvalOf(result).stream())
                .distinct()
                .toList();
        if (!approvals.isEmpty()) {
            return finish(Status.WAITING_FOR_APPROVAL, transcript.lastWords(), approvals);
        }
        if (isWholeBatch && batch.stream().allMatch(offer::endsChat)) {
            String text = batch.stream().map(ToolResult::content).collect(Collectors.joining("\n"));
            return finish(Status.COMPLETED, text, List.of());
        }
        return failures.record(calls, batch) >= settings.maxRepeatedFailures()
                ? finish(Status.REPEATED_FAILURE, transcript.lastWords(), List.of())
                : null;
    }

    /** Built for each turn, since a call may have changed the toolbox. */
    private ToolCallingChatOptions options() {
        // A model client accepts only its own type of options.
        ChatOptions.Builder<?> own = settings.model().getOptions().mutate();
        ToolCallingChatOptions.Builder<?> builder = own instanceof ToolCallingChatOptions.Builder<?> withTools
                ? withTools
                : ToolCallingChatOptions.builder().combineWith(own);
        if (settings.options() != null) {
            builder.combineWith(settings.options());
        }
        return builder.toolCallbacks(offer.callbacks()).build();
    }

    private Result finish(Status status, String text, List<String> approvals) {
        Result result = new Result(status, text, transcript.messages(), List.copyOf(results), approvals, turns);
        tell(listener -> listener.onFinish(result));
        return result;
    }

    private void tell(Consumer<Listener> step) {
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
}
