package dev.agenttools.internal.springai;

import java.util.ArrayList;
import java.util.List;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.content.Media;
import org.springframework.ai.model.tool.ToolExecutionResult;

/** Makes one answer of direct results. Spring AI makes a generation of each, in JSON, and reads only the first. */
final class DirectAnswers {

    private DirectAnswers() {}

    /** What ends a chat whose messages end with direct results. A chat memory then stores the answer as it is given. */
    static ToolExecutionResult resultOf(List<Message> messages) {
        List<ToolResponse> results = ((ToolResponseMessage) messages.get(messages.size() - 1)).getResponses();
        String text = ResponseMedia.join(results);
        List<Message> answered = new ArrayList<>(messages.subList(0, messages.size() - 1));
        answered.add(ToolResponseMessage.builder()
                .responses(List.of(
                        new ToolResponse(results.get(0).id(), results.get(0).name(), text)))
                .build());
        return ToolExecutionResult.builder()
                .conversationHistory(answered)
                .returnDirect(true)
                .build();
    }

    /** The same, as the response of a model. */
    static ChatResponse responseTo(List<Message> messages) {
        return withMedia(new ChatResponse(ToolExecutionResult.buildGenerations(resultOf(messages))));
    }

    /** Gives an answer the media of its results, for which a tool's response has no place. */
    static ChatResponse withMedia(ChatResponse answer) {
        Generation first = answer.getResults().get(0);
        List<Media> media = ResponseMedia.mediaOf(first.getOutput().getText());
        return media.isEmpty()
                ? answer
                : new ChatResponse(
                        List.of(new Generation(
                                first.getOutput().mutate().media(media).build(), first.getMetadata())),
                        answer.getMetadata());
    }
}
