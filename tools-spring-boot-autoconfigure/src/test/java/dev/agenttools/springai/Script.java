package dev.agenttools.springai;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import reactor.core.publisher.Flux;

/** A model that gives fixed replies and then says "Done". The test kit's is built on this module, so it comes later. */
public final class Script implements ChatModel {

    private final List<AssistantMessage> replies;
    private final List<Prompt> prompts = new CopyOnWriteArrayList<>();

    public Script(AssistantMessage... replies) {
        this.replies = List.of(replies);
    }

    /** A reply that calls tools, given as pairs of name and arguments. */
    public static AssistantMessage calls(String... pairs) {
        return AssistantMessage.builder()
                .toolCalls(IntStream.range(0, pairs.length / 2)
                        .mapToObj(
                                i -> new AssistantMessage.ToolCall("c" + i, "function", pairs[2 * i], pairs[2 * i + 1]))
                        .toList())
                .build();
    }

    static List<String> responsesIn(List<Message> messages) {
        return messages.stream()
                .filter(ToolResponseMessage.class::isInstance)
                .flatMap(message -> ((ToolResponseMessage) message).getResponses().stream())
                .map(ToolResponse::responseData)
                .toList();
    }

    public List<Prompt> prompts() {
        return prompts;
    }

    /** The tool results in the latest prompt. */
    public List<String> responses() {
        return responsesIn(prompts.get(prompts.size() - 1).getInstructions());
    }

    @Override
    public ChatResponse call(Prompt prompt) {
        int turn = prompts.size();
        prompts.add(prompt);
        AssistantMessage reply = turn < replies.size() ? replies.get(turn) : new AssistantMessage("Done");
        return new ChatResponse(List.of(new Generation(reply)));
    }

    @Override
    public Flux<ChatResponse> stream(Prompt prompt) {
        return Flux.defer(() -> Flux.just(call(prompt)));
    }

    @Override
    public ChatOptions getOptions() {
        return ToolCallingChatOptions.builder().build();
    }
}
