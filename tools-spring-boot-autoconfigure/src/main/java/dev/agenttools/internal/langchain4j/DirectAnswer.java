package dev.agenttools.internal.langchain4j;

import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteResponse;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import dev.langchain4j.model.output.FinishReason;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Answers in the model's place when all results of the last batch return directly. LangChain4j's own immediate return
 * serves only a method that returns {@code Result}, and leaves its content null.
 */
record DirectAnswer(String text) {

    static @Nullable DirectAnswer to(ChatRequest request) {
        List<ChatMessage> messages = request.messages();
        Deque<String> texts = new ArrayDeque<>();
        for (int i = messages.size() - 1; i >= 0 && messages.get(i) instanceof ToolExecutionResultMessage result; i--) {
            if (Boolean.TRUE.equals(result.isError())
                    || request.toolSpecifications().stream()
                            .noneMatch(tool -> returnsDirect(tool, result.toolName()))) {
                return null;
            }
            texts.push(ResultMedia.textOf(result));
        }
        return texts.isEmpty() ? null : new DirectAnswer(String.join("\n", texts));
    }

    private static boolean returnsDirect(ToolSpecification tool, String name) {
        return tool.name().equals(name) && tool.metadata().containsKey(ToolSpecifications.RETURN_DIRECT);
    }

    /** Gives the answer in the form that the intercepted method of the model would. */
    @Nullable
    Object deliver(MethodInvocation invocation) {
        ChatResponse response = ChatResponse.builder()
                .aiMessage(AiMessage.from(text))
                .finishReason(FinishReason.STOP)
                .build();
        @Nullable Object[] arguments = invocation.getArguments();
        if (arguments[arguments.length - 1] instanceof StreamingChatResponseHandler handler) {
            handler.onPartialResponse(text);
            handler.onCompleteResponse(response);
            return null;
        }
        if (invocation.getMethod().getReturnType() == Flow.Publisher.class) {
            return (Flow.Publisher<Object>) subscriber -> {
                try (SubmissionPublisher<Object> events = new SubmissionPublisher<>(Runnable::run, 2)) {
                    events.subscribe(subscriber);
                    events.submit(new PartialResponse(text));
                    events.submit(new CompleteResponse(response));
                }
            };
        }
        return invocation.getMethod().getReturnType() == ChatResponse.class
                ? response
                : CompletableFuture.completedFuture(response);
    }
}
