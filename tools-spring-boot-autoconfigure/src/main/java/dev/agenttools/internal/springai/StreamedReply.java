package dev.agenttools.internal.springai;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.model.MessageAggregator;
import reactor.core.publisher.Flux;

/** Puts one streamed turn of the model together. */
final class StreamedReply {

    private volatile ChatResponse whole = new ChatResponse(List.of());
    private volatile boolean hasGeneration;
    private volatile @Nullable Generation lastWithReason;

    /** Passes the chunks on without thoughts in place of text, and without calls, which are the loop's to make. */
    Flux<ChatResponse> read(Flux<ChatResponse> chunks) {
        return new MessageAggregator()
                .aggregate(
                        StreamEnd.marked(chunks)
                                .map(ChatResponses::withAnswerFirst)
                                .doOnNext(this::note),
                        all -> whole = all)
                .map(StreamedReply::withoutCalls);
    }

    /** Spring AI's aggregator makes up a message for an empty stream, and lets a late chunk blank the finish reason. */
    ChatResponse whole() {
        Generation all = whole.getResult();
        if (!hasGeneration || all == null) {
            return new ChatResponse(List.of(), whole.getMetadata());
        }
        Generation last = Objects.requireNonNullElse(lastWithReason, all);
        return new ChatResponse(List.of(new Generation(all.getOutput(), last.getMetadata())), whole.getMetadata());
    }

    private void note(ChatResponse chunk) {
        if (!chunk.getResults().isEmpty()) {
            hasGeneration = true;
        }
        if (!ChatResponses.finishReasonOf(chunk).isEmpty()) {
            lastWithReason = chunk.getResult();
        }
    }

    private static ChatResponse withoutCalls(ChatResponse chunk) {
        if (!chunk.hasToolCalls()) {
            return chunk;
        }
        String text = Objects.requireNonNullElse(ChatResponses.messageOf(chunk).getText(), "");
        return new ChatResponse(List.of(new Generation(new AssistantMessage(text))), chunk.getMetadata());
    }
}
