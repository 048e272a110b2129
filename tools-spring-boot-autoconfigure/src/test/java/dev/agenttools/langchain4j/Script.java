package dev.agenttools.langchain4j;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A model that makes one call and then says "Done". Its asynchronous replies come on another thread. */
public final class Script implements ChatModel {

    private final ToolExecutionRequest call;
    private final List<ChatRequest> requests = new CopyOnWriteArrayList<>();

    public Script(String tool, String arguments) {
        this.call = ToolExecutionRequest.builder()
                .id("c0")
                .name(tool)
                .arguments(arguments)
                .build();
    }

    List<ChatRequest> requests() {
        return requests;
    }

    /** The result in the latest request. */
    public ToolExecutionResultMessage result() {
        return (ToolExecutionResultMessage) last(requests.get(requests.size() - 1));
    }

    @Override
    public ChatResponse doChat(ChatRequest request) {
        requests.add(request);
        boolean answered = last(request) instanceof ToolExecutionResultMessage;
        return ChatResponse.builder()
                .aiMessage(answered ? AiMessage.from("Done") : AiMessage.from(call))
                .build();
    }

    @Override
    public CompletableFuture<ChatResponse> doChatAsync(ChatRequest request) {
        return CompletableFuture.supplyAsync(
                () -> doChat(request), CompletableFuture.delayedExecutor(5, TimeUnit.MILLISECONDS));
    }

    private static ChatMessage last(ChatRequest request) {
        return request.messages().get(request.messages().size() - 1);
    }
}
