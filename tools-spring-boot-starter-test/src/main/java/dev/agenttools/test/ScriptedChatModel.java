package dev.agenttools.test;

import dev.agenttools.ToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import reactor.core.publisher.Flux;

/**
 * A model that plays a script, one step for each prompt, and keeps the prompts for a test to look at. It serves a
 * {@code ToolLoop} or a {@code ChatClient}, blocking or streaming. A prompt past the script's end fails the test.
 */
public final class ScriptedChatModel implements ChatModel {

    private final List<Function<Prompt, AssistantMessage>> steps = new ArrayList<>();
    private final List<Prompt> prompts = new ArrayList<>();
    private final AtomicInteger ids = new AtomicInteger();

    /** A call for {@link #thenCallAll}, which gives it an id. */
    public static ToolCall toolCall(String name, String argumentsJson) {
        return new ToolCall("", name, argumentsJson);
    }

    /** Adds a step that calls one tool. */
    public ScriptedChatModel thenCall(String name, String argumentsJson) {
        return thenCallAll(toolCall(name, argumentsJson));
    }

    /** Adds a step that calls several tools at once. A call without an id gets {@code call_1}, {@code call_2}, .... */
    public ScriptedChatModel thenCallAll(ToolCall... calls) {
        List<AssistantMessage.ToolCall> batch = Stream.of(calls)
                .map(call -> new AssistantMessage.ToolCall(
                        call.id().isEmpty() ? "call_" + ids.incrementAndGet() : call.id(),
                        "function",
                        call.name(),
                        call.arguments()))
                .toList();
        return thenReply(prompt ->
                AssistantMessage.builder().content("").toolCalls(batch).build());
    }

    /** Adds a step that answers with a text. */
    public ScriptedChatModel thenSay(String text) {
        return thenReply(prompt -> new AssistantMessage(text));
    }

    /** Adds a step that works out its reply from the prompt, or throws as a failing provider would. */
    public synchronized ScriptedChatModel thenReply(Function<Prompt, AssistantMessage> step) {
        steps.add(step);
        return this;
    }

    /** The prompts so far, in order. */
    public synchronized List<Prompt> prompts() {
        return List.copyOf(prompts);
    }

    /** The text of each tool result in the latest prompt, in order. Plain text arrives there as a JSON string. */
    public synchronized List<String> toolResponses() {
        return prompts.stream()
                .skip(Math.max(0, prompts.size() - 1))
                .flatMap(prompt -> prompt.getInstructions().stream())
                .filter(ToolResponseMessage.class::isInstance)
                .flatMap(message -> ((ToolResponseMessage) message).getResponses().stream())
                .map(ToolResponse::responseData)
                .toList();
    }

    /** Whether every step has been played. */
    public synchronized boolean isFinished() {
        return prompts.size() >= steps.size();
    }

    /** Forgets the script and the prompts, for a model that is a bean shared between tests. */
    public synchronized ScriptedChatModel reset() {
        steps.clear();
        prompts.clear();
        ids.set(0);
        return this;
    }

    @Override
    public ChatResponse call(Prompt prompt) {
        return new ChatResponse(List.of(new Generation(stepFor(prompt).apply(prompt))));
    }

    @Override
    public Flux<ChatResponse> stream(Prompt prompt) {
        return Flux.defer(() -> Flux.just(call(prompt)));
    }

    /** With any other type of options, a {@code ChatClient} would drop its tools without a word. */
    @Override
    public ChatOptions getOptions() {
        return ToolCallingChatOptions.builder().build();
    }

    private synchronized Function<Prompt, AssistantMessage> stepFor(Prompt prompt) {
        prompts.add(prompt);
        if (prompts.size() > steps.size()) {
            throw new AssertionError("The model got prompt %d, but its script ends after step %d. Tool results: %s"
                    .formatted(prompts.size(), steps.size(), toolResponses()));
        }
        return steps.get(prompts.size() - 1);
    }
}
