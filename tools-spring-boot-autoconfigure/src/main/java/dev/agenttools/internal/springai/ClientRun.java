package dev.agenttools.internal.springai;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.security.SpringSecurity;
import dev.agenttools.springai.ToolLoop.Result;
import dev.agenttools.springai.ToolLoop.Status;
import dev.agenttools.springai.ToolLoopEvent;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.UsageAccumulator;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.MessageAggregator;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.util.Assert;
import reactor.core.publisher.Flux;

/** One request of a {@code ChatClient} as a run of the loop: its caller, its tools, and its exchanges with the model. */
final class ClientRun {

    private final ChatClientRequest request;
    private final LaterAdvisors later;
    private final ToolCallingChatOptions options;
    private final List<BoundToolbox> toolboxes;
    private final UsageAccumulator usage = new UsageAccumulator();

    /** What the later advisors have put into their context, such as the documents that they retrieved. */
    private final Map<String, Object> advised = new ConcurrentHashMap<>();

    private @Nullable ChatResponse lastReply;

    ClientRun(ChatClientRequest request, LaterAdvisors later) {
        this.request = request;
        this.later = later;
        this.toolboxes = BoundToolbox.in(request.prompt().getOptions());
        Assert.state(!toolboxes.isEmpty(), "A resume needs its run's tools. Add SpringAiTools.callbacks(toolbox).");
        this.options =
                (ToolCallingChatOptions) Objects.requireNonNull(request.prompt().getOptions());
        for (ToolCallback callback : callbacks()) {
            Assert.state(
                    callback instanceof ToolboxCallback,
                    () -> "Tool '" + callback.getToolDefinition().name()
                            + "' is not in the registry, so a resume could "
                            + "not run it exactly once. Register it with SpringAiTools.definition(callback).");
        }
        Assert.state(
                !resumes(request) || request.prompt().getUserMessages().isEmpty(),
                "A resume goes on with the stored messages, so its request must not have a user's message.");
        merge(request.context());
    }

    static boolean concerns(ChatClientRequest request) {
        return resumes(request)
                || !BoundToolbox.in(request.prompt().getOptions()).isEmpty();
    }

    /** Runs an action as the request's user, with the context of its calls. */
    <T> T asRequester(Function<ToolExecutionContext, T> action) {
        Map<String, Object> entries = Objects.requireNonNullElse(options.getToolContext(), Map.of());
        BoundToolbox first = toolboxes.get(0);
        Assert.state(
                entries.containsKey(ToolContexts.KEY)
                        || toolboxes.stream().allMatch(each -> each.context().equals(first.context())),
                "A run is for one caller, and these toolboxes have several. Pass SpringAiTools.toolContext(context).");
        if (request.context().get(LoopAdvisor.RESUME) instanceof Principal requester) {
            // The request was bound to its thread's user, who is not the one to act.
            Supplier<T> resume = () -> new BoundToolbox(first.toolbox(), first.context())
                    .asCaller(entries, caller -> action.apply(inConversation(caller)));
            return SpringSecurity.runAs(requester, resume);
        }
        return first.asCaller(entries, caller -> action.apply(inConversation(caller)));
    }

    @Nullable
    LoopRun open(LoopSettings settings, ToolExecutionContext caller) {
        RequestTools offered = new RequestTools(callbacks(), name -> false, () -> null);
        RunTools tools = new RunTools(
                name -> Objects.requireNonNull(offered.toolboxFor(name)).toolbox(), () -> options);
        if (resumes(request)) {
            return LoopRun.resume(settings, tools, caller);
        }
        ChatClientRequest recalled = later.recall(request);
        merge(recalled.context());
        return LoopRun.start(settings, List.copyOf(recalled.prompt().getInstructions()), tools, caller);
    }

    ChatResponse call(Prompt prompt) {
        ChatResponse reply = unwrap(later.nextTurn().nextCall(requestOf(prompt)));
        usage.addRoundResponse(reply);
        lastReply = reply;
        return reply;
    }

    Flux<ChatResponse> stream(Prompt prompt) {
        return new MessageAggregator()
                .aggregate(later.nextTurn().nextStream(requestOf(prompt)).map(this::unwrap), usage::addRoundResponse);
    }

    /** The response of a blocking request: the model's own where that is the answer. */
    ChatResponse answerOf(Result result) {
        ChatResponse reply = lastReply;
        return result.status() == Status.COMPLETED
                        && reply != null
                        && !reply.getResults().isEmpty()
                        && !reply.hasToolCalls()
                ? ChatResponses.withAnswerFirst(reply)
                : LoopEvents.endOf(result, result.text());
    }

    /** Gives the memory what is new in a run's answer, and the last response the tokens of all turns. */
    ChatClientResponse finish(Result result, ChatResponse last) {
        // Providers refuse a history with an empty message. A resume that pauses again has only the old words.
        boolean isNew = result.turns() > 0 || result.status() == Status.COMPLETED;
        if (isNew && !result.text().isBlank()) {
            later.remember(responseOf(LoopEvents.textOf(result.text())));
        }
        ChatResponse counted = usage.applyAccumulatedUsage(responseOf(last)).chatResponse();
        return responseOf(
                LoopEvents.with(Objects.requireNonNullElse(counted, last), new ToolLoopEvent.Finished(result)));
    }

    ChatClientResponse responseOf(ChatResponse response) {
        return ChatClientResponse.builder()
                .chatResponse(response)
                .context(advised)
                .build();
    }

    private static boolean resumes(ChatClientRequest request) {
        return request.context().containsKey(LoopAdvisor.RESUME);
    }

    private ToolExecutionContext inConversation(ToolExecutionContext caller) {
        Object id = request.context().get(ChatMemory.CONVERSATION_ID);
        return caller.conversationId() == null && id != null
                ? caller.toBuilder().conversationId(id.toString()).build()
                : caller;
    }

    private List<ToolCallback> callbacks() {
        return Objects.requireNonNullElse(options.getToolCallbacks(), List.of());
    }

    private ChatClientRequest requestOf(Prompt prompt) {
        return ChatClientRequest.builder().prompt(prompt).context(advised).build();
    }

    private ChatResponse unwrap(ChatClientResponse response) {
        merge(response.context());
        return Objects.requireNonNullElseGet(response.chatResponse(), () -> new ChatResponse(List.of()));
    }

    private void merge(Map<String, ? extends @Nullable Object> context) {
        context.forEach((key, value) -> advised.compute(key, (same, old) -> value));
    }
}
