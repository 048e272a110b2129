package dev.agenttools.internal.springai;

import dev.agenttools.ToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;

/** Reads a model's reply, and answers its calls. */
final class ChatResponses {

    private static final Set<String> CUT_OFF =
            Set.of("length", "content_filter", "max_tokens", "model_context_window_exceeded", "refusal");

    private ChatResponses() {}

    /** Whether the reply was cut off, so that its last call may lack arguments although it looks whole. */
    static boolean isCutOff(ChatResponse response) {
        return response.getResults().stream()
                .map(generation -> String.valueOf(generation.getMetadata().getFinishReason()))
                .anyMatch(reason -> CUT_OFF.contains(reason.toLowerCase(Locale.ROOT)));
    }

    /** The calls, with arguments for the last that are refused as cut off. */
    static List<ToolCall> withLastCutOff(List<ToolCall> calls) {
        List<ToolCall> changed = new ArrayList<>(calls);
        ToolCall last = changed.remove(changed.size() - 1);
        changed.add(new ToolCall(last.id(), last.name(), "{"));
        return changed;
    }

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
