package dev.agenttools.internal.springai;

import dev.agenttools.ToolDefinition;
import dev.agenttools.internal.engine.ThreadContext;
import dev.agenttools.internal.registry.Requester;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.model.tool.ToolExecutionResult;
import org.springframework.ai.tool.ToolCallback;
import reactor.core.publisher.Flux;

/**
 * The outermost advisor. It binds our callbacks to the thread that makes the request, before any other advisor can
 * change threads. A request without our tools passes untouched.
 *
 * @param check refuses callbacks that would bypass the registry
 */
record RequestAdvisor(Consumer<List<ToolCallback>> check) implements CallAdvisor, StreamAdvisor {

    @Override
    public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
        return withMedia(chain.nextCall(bind(request, false)));
    }

    @Override
    public Flux<ChatClientResponse> adviseStream(ChatClientRequest request, StreamAdvisorChain chain) {
        return Flux.deferContextual(
                        context -> chain.nextStream(ThreadContext.callIn(context, () -> bind(request, true))))
                .map(RequestAdvisor::withMedia);
    }

    @Override
    public String getName() {
        return "Agent Tools Request Advisor";
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private ChatClientRequest bind(ChatClientRequest request, boolean streaming) {
        if (!(request.prompt().getOptions() instanceof ToolCallingChatOptions options)
                || options.getToolCallbacks() == null) {
            return request;
        }
        check.accept(options.getToolCallbacks());
        List<BoundToolbox> toolboxes = BoundToolbox.in(options);
        if (toolboxes.isEmpty()) {
            return request;
        }
        Requester requester = Requester.capture();
        LastReply reply = new LastReply();
        // A stream reaches its advisors on the subscriber's thread, which may not be the user's.
        Function<BoundToolbox, BoundToolbox> forRequest = bound ->
                new BoundToolbox(bound.toolbox(), bound.context(), requester, streaming && bound.needsOwner(), reply);
        Map<String, ToolCallback> callbacks = new LinkedHashMap<>();
        for (ToolCallback callback : options.getToolCallbacks()) {
            callbacks.put(
                    callback.getToolDefinition().name(),
                    callback instanceof ToolboxCallback ours
                            ? new ToolboxCallback(forRequest.apply(ours.bound()), ours)
                            : callback);
        }
        // A cut result tells the model to call the built-in tools, which the request may have left out.
        BoundToolbox first = forRequest.apply(toolboxes.get(0));
        List<ToolboxCallback> builtIn = new ArrayList<>();
        for (ToolDefinition tool : first.toolbox().named().tools()) {
            if (callbacks.computeIfAbsent(tool.name(), name -> new ToolboxCallback(first, tool))
                    instanceof ToolboxCallback ours) {
                builtIn.add(ours);
            }
        }
        Prompt prompt = new Prompt(
                request.prompt().getInstructions(),
                options.mutate().toolCallbacks(List.copyOf(callbacks.values())).build());
        return request.mutate()
                .prompt(prompt)
                .context(OfferedTools.KEY, new OfferedTools(first, builtIn))
                .build();
    }

    private static ChatClientResponse withMedia(ChatClientResponse response) {
        ChatResponse chat = response.chatResponse();
        return chat == null || !ChatResponses.finishReasonOf(chat).equals(ToolExecutionResult.FINISH_REASON)
                ? response
                : response.mutate().chatResponse(DirectAnswers.withMedia(chat)).build();
    }
}
