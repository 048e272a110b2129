package dev.agenttools.internal.springai;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.agenttools.internal.engine.BoundArguments;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.ToolCallback;
import reactor.core.publisher.Flux;

/**
 * Does the work of {@link ModelCallAdvisor} inside a model, for a client that lacks our advisors. Callbacks may be
 * shared between such requests, so all that it has to say goes into the messages. Any other request passes untouched.
 */
final class ChatModelInterceptor implements MethodInterceptor {

    /** Spring AI passes a callback's own string on to the model, so we know a result by its identity and its tool. */
    private static final Cache<String, String> DIRECT =
            Caffeine.newBuilder().weakKeys().build();

    /** Takes note of a result that is for the user. */
    static void markDirect(String tool, String result) {
        DIRECT.put(result, tool);
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        @Nullable Object[] arguments = invocation.getArguments();
        if (arguments.length != 1
                || !(arguments[0] instanceof Prompt prompt)
                || !(prompt.getOptions() instanceof ToolCallingChatOptions options)
                || !takeOver(options)) {
            return invocation.proceed();
        }
        List<Message> messages = prompt.getInstructions();
        if (isAnswered(messages)) {
            ChatResponse answer = DirectAnswers.responseTo(messages);
            return invocation.getMethod().getReturnType() == Flux.class ? Flux.just(answer) : answer;
        }
        // The budget for old results needs the caller, whom only the advisors know.
        arguments[0] = ResponseMedia.attach(new Prompt(OutgoingMessages.of(messages, List.of(), Map.of()), options));
        Object result = invocation.proceed();
        if (result instanceof Flux<?> chunks) {
            return checked(chunks.cast(ChatResponse.class));
        }
        return result instanceof ChatResponse response
                ? withLastRefused(List.of(read(response, false))).get(0)
                : result;
    }

    private static boolean takeOver(ToolCallingChatOptions options) {
        boolean any = false;
        for (ToolCallback callback : Objects.requireNonNullElse(options.getToolCallbacks(), List.<ToolCallback>of())) {
            any |= callback instanceof ToolboxCallback ours && ours.leaveAnswerToModel();
        }
        return any;
    }

    private static boolean isAnswered(List<Message> messages) {
        return !messages.isEmpty()
                && messages.get(messages.size() - 1) instanceof ToolResponseMessage last
                && !last.getResponses().isEmpty()
                && last.getResponses().stream()
                        .allMatch(result -> result.name().equals(DIRECT.getIfPresent(result.responseData())));
    }

    /** The finish reason may come after the calls, so the chunks from the first call on wait for the stream's end. */
    private static Flux<ChatResponse> checked(Flux<ChatResponse> chunks) {
        return Flux.defer(() -> {
            List<ChatResponse> held = new ArrayList<>();
            return StreamEnd.marked(chunks)
                    .map(chunk -> read(chunk, true))
                    .<ChatResponse>handle((chunk, sink) -> {
                        if (held.isEmpty() && !chunk.hasToolCalls()) {
                            sink.next(chunk);
                        } else {
                            held.add(chunk);
                        }
                    })
                    .concatWith(Flux.defer(() -> Flux.fromIterable(withLastRefused(held))));
        });
    }

    private static ChatResponse read(ChatResponse response, boolean chunk) {
        ChatResponses.requireAnswer(response, chunk);
        return ChatResponses.withAnswerFirst(response);
    }

    private static List<ChatResponse> withLastRefused(List<ChatResponse> chunks) {
        List<ChatResponse> checked = new ArrayList<>(chunks);
        if (chunks.stream().anyMatch(ChatResponses::isCutOff)) {
            IntStream.range(0, chunks.size())
                    .filter(i -> chunks.get(i).hasToolCalls())
                    .max()
                    .ifPresent(last -> checked.set(last, withLastRefused(chunks.get(last))));
        }
        return checked;
    }

    private static ChatResponse withLastRefused(ChatResponse response) {
        List<Generation> generations = new ArrayList<>(response.getResults());
        AssistantMessage reply = generations.get(0).getOutput();
        List<AssistantMessage.ToolCall> calls = new ArrayList<>(reply.getToolCalls());
        AssistantMessage.ToolCall last = calls.remove(calls.size() - 1);
        calls.add(new AssistantMessage.ToolCall(last.id(), last.type(), last.name(), BoundArguments.CUT_OFF));
        generations.set(
                0,
                new Generation(
                        reply.mutate()
                                .properties(reply.getMetadata())
                                .toolCalls(calls)
                                .build(),
                        generations.get(0).getMetadata()));
        return new ChatResponse(generations, response.getMetadata());
    }
}
