package dev.agenttools.springai;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolProgressEvent;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.security.SpringSecurity;
import dev.agenttools.internal.springai.LoopSettings;
import dev.agenttools.internal.springai.ModelLoop;
import dev.agenttools.internal.springai.StoredRuns;
import java.security.Principal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.util.Assert;
import reactor.core.publisher.Flux;

/**
 * Holds a conversation with a model: asks it, runs the tools that it calls, and asks again until it answers. A loop
 * keeps no state between runs, so one instance can serve every conversation.
 */
public final class ToolLoop {

    private final ModelLoop loop;

    private ToolLoop(ModelLoop loop) {
        this.loop = loop;
    }

    /** Creates a loop with the default limits. */
    public static ToolLoop create(ChatModel model) {
        return builder(model).build();
    }

    /** Starts a loop with other limits, options or a listener. */
    public static Builder builder(ChatModel model) {
        return new Builder(model);
    }

    /** Runs a conversation that starts with one message of the user's. */
    public Result run(String userMessage, Toolbox toolbox, ToolExecutionContext context) {
        return run(List.of(new UserMessage(userMessage)), toolbox, context);
    }

    /**
     * Runs a conversation on the calling thread. Given an earlier run's {@link Result#messages()}, it resumes that
     * run: calls that were waiting for approval are made again, with the writes that were {@code skipped} behind them,
     * and no other call is repeated. A new message drops the calls that were waiting, and withdraws their requests.
     *
     * @throws AbortedException if the model fails or the thread is interrupted. What a tool does is never thrown.
     */
    public Result run(List<? extends Message> messages, Toolbox toolbox, ToolExecutionContext context) {
        Assert.notEmpty(messages, "'messages' must not be empty");
        return loop.run(List.copyOf(messages), toolbox, context);
    }

    /** Streams a conversation that starts with one message of the user's. */
    public Flux<ToolLoopEvent> stream(String userMessage, Toolbox toolbox, ToolExecutionContext context) {
        return stream(List.of(new UserMessage(userMessage)), toolbox, context);
    }

    /**
     * Does what {@link #run(List, Toolbox, ToolExecutionContext) run} does for each subscriber, with the model's stream.
     * It runs as the user of the thread that calls this method, or of the Reactor context. Disposing it cancels the calls.
     */
    public Flux<ToolLoopEvent> stream(List<? extends Message> messages, Toolbox toolbox, ToolExecutionContext context) {
        Assert.notEmpty(messages, "'messages' must not be empty");
        return loop.stream(List.copyOf(messages), toolbox, context);
    }

    /**
     * Goes on with the {@linkplain Builder#pausedRuns stored run} of the context's owner and conversation. The waiting
     * call and the writes behind it run in order and once, however many resumes race or crash. While the request is
     * undecided, the run pauses again without asking the model.
     *
     * @return empty if there is no such run, or another resume has taken it
     * @throws IllegalStateException if the run's user was authenticated, and is not on this thread. The run is kept.
     * @throws AbortedException if the model fails, a waiting call is unavailable or the thread is interrupted. The run
     *     can be resumed again.
     */
    public Optional<Result> resume(Toolbox toolbox, ToolExecutionContext context) {
        return loop.resume(toolbox, context);
    }

    /**
     * Resumes on a thread that is not the requester's, such as an approver's.
     *
     * @param requester Spring Security's {@code Authentication} of the run's user, with the authorities that they have now
     */
    public Optional<Result> resume(Toolbox toolbox, ToolExecutionContext context, Principal requester) {
        return SpringSecurity.runAs(requester, () -> resume(toolbox, context));
    }

    /** Streams a {@linkplain #resume(Toolbox, ToolExecutionContext) resume}, without any event if that is empty. */
    public Flux<ToolLoopEvent> resumeStream(Toolbox toolbox, ToolExecutionContext context) {
        return loop.resumeStream(toolbox, context);
    }

    LoopSettings settings() {
        return loop.settings();
    }

    /** Why a run ended. */
    public enum Status {
        /** The model answered, or it called only tools that return their results directly. */
        COMPLETED,
        /** The model still called tools in its last turn. Their results are in the messages. */
        TURN_LIMIT_REACHED,
        /**
         * A call needs a decision, and the later writes of its batch are {@code skipped} until then. Resume the run
         * once it has been made.
         */
        WAITING_FOR_APPROVAL,
        /** The model kept making the same call, and it kept failing. */
        REPEATED_FAILURE,
        /** The model kept making the same call for the same result, although it was told so. */
        REPEATED_RESULT
    }

    /**
     * How a run ended.
     *
     * @param status why it ended
     * @param text the answer; if the run is not completed, what the model last said, which is often nothing
     * @param messages the whole conversation, in which every call has a response
     * @param results the results of this run's calls, in order
     * @param approvalIds the approvals that the run is waiting for
     * @param turns how often this run asked the model
     */
    public record Result(
            Status status,
            String text,
            List<Message> messages,
            List<ToolResult> results,
            List<String> approvalIds,
            int turns) {

        /** Leaves out the conversation, which does not belong in a log. */
        @Override
        public String toString() {
            return "Result[status=" + status + ", turns=" + turns + ", calls=" + results.size() + "]";
        }
    }

    /** Sees each step, in order and as the run's user. A listener that throws does not change the run. */
    public interface Listener {

        /** The model has replied. Turns count from one in each run. */
        default void onModelResponse(int turn, ChatResponse response) {}

        /** A call is about to run, with the others of its batch. */
        default void onToolCall(ToolCall call) {}

        /** A running tool has reported its progress. This comes on another thread, but never during another step. */
        default void onToolProgress(ToolCall call, ToolProgressEvent progress) {}

        /** A call's batch has ended. */
        default void onToolResult(ToolCall call, ToolResult result) {}

        /** The run has ended without an exception. */
        default void onFinish(Result result) {}
    }

    /** A run that could not go on. It keeps the conversation, since starting over would repeat the calls so far. */
    public static final class AbortedException extends RuntimeException {

        private static final long serialVersionUID = 1L;

        private final transient List<Message> messages;

        private AbortedException(String message, @Nullable Throwable cause, List<Message> messages) {
            super(message, cause);
            this.messages = messages;
        }

        /** The conversation so far, from which the loop can resume. */
        public List<Message> messages() {
            return messages;
        }
    }

    /** Builds a {@link ToolLoop}. */
    public static final class Builder {

        private final ChatModel model;
        private final List<Listener> listeners = new ArrayList<>();
        private ChatOptions.@Nullable Builder<?> options;
        private @Nullable StoredRuns pausedRuns;
        private int maxTurns = 10;
        private int maxRepeatedFailures = 3;

        private Builder(ChatModel model) {
            this.model = model;
        }

        /** Sets how often one run may ask the model. The default is 10. */
        public Builder maxTurns(int maxTurns) {
            Assert.isTrue(maxTurns > 0, "'maxTurns' must be at least 1");
            this.maxTurns = maxTurns;
            return this;
        }

        /** Sets in how many turns one call, with equal arguments, may fail before the run stops. The default is 3. */
        public Builder maxRepeatedFailures(int maxRepeatedFailures) {
            Assert.isTrue(maxRepeatedFailures > 0, "'maxRepeatedFailures' must be at least 1");
            this.maxRepeatedFailures = maxRepeatedFailures;
            return this;
        }

        /** Sets options, such as the temperature, over the model's own. The tools are always the toolbox's. */
        public Builder options(ChatOptions.Builder<?> options) {
            this.options = options.clone();
            return this;
        }

        /**
         * Stores each run that pauses, so that it can be {@linkplain ToolLoop#resume resumed} without its messages.
         *
         * @throws dev.agenttools.InvalidToolException if the store is the database, and there is no encryption key
         */
        public Builder pausedRuns(PausedRuns pausedRuns) {
            Assert.isInstanceOf(StoredRuns.class, pausedRuns, "'pausedRuns' must be the auto-configured bean");
            this.pausedRuns = ((StoredRuns) pausedRuns).checked();
            return this;
        }

        /** Adds a listener. */
        public Builder listener(Listener listener) {
            listeners.add(listener);
            return this;
        }

        public ToolLoop build() {
            LoopSettings settings = new LoopSettings(
                    maxTurns, maxRepeatedFailures, List.copyOf(listeners), pausedRuns, AbortedException::new);
            return new ToolLoop(new ModelLoop(settings, model, options));
        }
    }
}
