package dev.agenttools.internal.springai;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.util.Assert;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The innermost advisor, which sees each exchange with the model. It sends the {@link OutgoingMessages}, and keeps a
 * turn that is not over from passing as an answer. A request without our tools passes untouched.
 */
final class ModelCallAdvisor implements CallAdvisor, StreamAdvisor {

    @Override
    public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
        List<BoundToolbox> toolboxes = toolboxesOf(request);
        if (toolboxes.isEmpty()) {
            return chain.nextCall(request);
        }
        if (isAnswered(request, toolboxes)) {
            return directAnswer(request);
        }
        ChatClientResponse response = chain.nextCall(prepare(request, toolboxes));
        observe(response, request, toolboxes, false);
        return withAnswerFirst(response);
    }

    @Override
    public Flux<ChatClientResponse> adviseStream(ChatClientRequest request, StreamAdvisorChain chain) {
        List<BoundToolbox> toolboxes = toolboxesOf(request);
        if (toolboxes.isEmpty()) {
            return chain.nextStream(request);
        }
        if (isAnswered(request, toolboxes)) {
            return Flux.just(directAnswer(request));
        }
        Mono<ChatClientRequest> prepared = Mono.fromSupplier(() -> prepare(request, toolboxes));
        // Storing an artifact blocks, which an event loop must not.
        return (Schedulers.isInNonBlockingThread() ? prepared.subscribeOn(Schedulers.boundedElastic()) : prepared)
                .flatMapMany(sent -> StreamEnd.marked(
                        chain.nextStream(sent), ChatClientResponse::chatResponse, end -> responseTo(sent, end)))
                .doOnNext(chunk -> observe(chunk, request, toolboxes, true))
                .map(ModelCallAdvisor::withAnswerFirst);
    }

    @Override
    public String getName() {
        return "Agent Tools Model Call Advisor";
    }

    /** Only the advisor that calls the model comes later, so a chat memory stores the messages as they were. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE - 1;
    }

    private static Optional<OfferedTools> offeredIn(ChatClientRequest request) {
        return Optional.ofNullable((OfferedTools) request.context().get(OfferedTools.KEY))
                .filter(offered -> request.prompt().getOptions() instanceof ToolCallingChatOptions);
    }

    private static List<BoundToolbox> toolboxesOf(ChatClientRequest request) {
        Assert.state(
                !request.context().containsKey(LoopAdvisor.RESUME),
                "This client cannot resume a run. Add SpringAiTools.advisor(loop) to its advisors.");
        List<BoundToolbox> shown = BoundToolbox.in(request.prompt().getOptions());
        return shown.isEmpty()
                ? offeredIn(request).map(OfferedTools::first).stream().toList()
                : shown;
    }

    private static boolean isAnswered(ChatClientRequest request, List<BoundToolbox> toolboxes) {
        return lastReplyOf(toolboxes)
                .filter(reply -> reply.isAnsweredBy(request.prompt().getInstructions()))
                .isPresent();
    }

    private static ChatClientResponse directAnswer(ChatClientRequest request) {
        return responseTo(request, DirectAnswers.responseTo(request.prompt().getInstructions()));
    }

    private static ChatClientResponse responseTo(ChatClientRequest request, ChatResponse response) {
        return ChatClientResponse.builder()
                .chatResponse(response)
                .context(request.context())
                .build();
    }

    private static ChatClientRequest prepare(ChatClientRequest request, List<BoundToolbox> toolboxes) {
        lastReplyOf(toolboxes).ifPresent(LastReply::clear);
        ToolCallingChatOptions options =
                (ToolCallingChatOptions) Objects.requireNonNull(request.prompt().getOptions());
        Map<String, Object> toolContext = Objects.requireNonNullElse(options.getToolContext(), Map.of());
        Prompt prompt = new Prompt(
                OutgoingMessages.of(request.prompt().getInstructions(), toolboxes, toolContext),
                offeredIn(request).map(offered -> offered.withBuiltIn(options)).orElse(options));
        return request.mutate().prompt(ResponseMedia.attach(prompt)).build();
    }

    private static void observe(
            ChatClientResponse response, ChatClientRequest request, List<BoundToolbox> toolboxes, boolean chunk) {
        ChatResponse chat = response.chatResponse();
        if (chat == null) {
            return;
        }
        ChatResponses.requireAnswer(chat, chunk);
        lastReplyOf(toolboxes).ifPresent(reply -> reply.observe(chat));
        if (chat.hasToolCalls()
                && BoundToolbox.in(request.prompt().getOptions()).isEmpty()) {
            offeredIn(request).ifPresent(offered -> offered.remember(chat));
        }
    }

    private static Optional<LastReply> lastReplyOf(List<BoundToolbox> toolboxes) {
        return toolboxes.stream()
                .map(BoundToolbox::lastReply)
                .filter(Objects::nonNull)
                .findFirst();
    }

    private static ChatClientResponse withAnswerFirst(ChatClientResponse response) {
        ChatResponse chat = response.chatResponse();
        return chat == null
                ? response
                : response.mutate()
                        .chatResponse(ChatResponses.withAnswerFirst(chat))
                        .build();
    }
}
