package dev.agenttools.springai;

import dev.agenttools.ToolCall;
import java.util.List;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;

/** Reads a model's reply, and answers its calls. */
final class Replies {

    private Replies() {}

    /** The message that continues the conversation: the first with calls, else the first. */
    static AssistantMessage messageOf(ChatResponse response) {
        List<AssistantMessage> messages =
                response.getResults().stream().map(Generation::getOutput).toList();
        return messages.stream()
                .filter(AssistantMessage::hasToolCalls)
                .findFirst()
                .orElse(messages.get(0));
    }

    static ToolCall callOf(AssistantMessage.ToolCall call) {
        return new ToolCall(call.id(), call.name(), call.arguments());
    }

    static ToolResponse responseTo(AssistantMessage.ToolCall call, String json) {
        return new ToolResponse(call.id(), call.name(), json);
    }
}
