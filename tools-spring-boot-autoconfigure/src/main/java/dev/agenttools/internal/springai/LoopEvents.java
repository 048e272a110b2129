package dev.agenttools.internal.springai;

import dev.agenttools.springai.ToolLoop.Result;
import dev.agenttools.springai.ToolLoopEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.metadata.ChatGenerationMetadata;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;

/** Carries a run's events in Spring AI's responses, so that the loop and a {@code ChatClient} share one stream. */
public final class LoopEvents {

    private static final String KEY = ToolLoopEvent.class.getName();

    private LoopEvents() {}

    public static @Nullable ToolLoopEvent in(ChatResponse response) {
        ToolLoopEvent event = response.getMetadata().get(KEY);
        Generation first = response.getResult();
        String text = first == null ? null : first.getOutput().getText();
        return event == null && text != null && !text.isEmpty() ? new ToolLoopEvent.Text(text) : event;
    }

    /** A chunk without text. It has a generation, since code that reads a stream expects one. */
    static ChatResponse chunkOf(ToolLoopEvent event) {
        return with(textOf(""), event);
    }

    static ChatResponse textOf(String text) {
        return new ChatResponse(List.of(new Generation(new AssistantMessage(text))));
    }

    /** A response that ends a run, with the run's status as its finish reason. */
    static ChatResponse endOf(Result result, String text) {
        ChatGenerationMetadata metadata = ChatGenerationMetadata.builder()
                .finishReason(result.status().name())
                .build();
        ChatResponse response = new ChatResponse(List.of(new Generation(new AssistantMessage(text), metadata)));
        return with(response, new ToolLoopEvent.Finished(result));
    }

    static ChatResponse with(ChatResponse response, ToolLoopEvent event) {
        return ChatResponse.builder().from(response).metadata(KEY, event).build();
    }
}
