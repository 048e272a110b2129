package dev.agenttools.internal.springai;

import dev.agenttools.ToolCall;
import dev.agenttools.internal.format.CutOffCalls;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatResponse;

/** Tells a request's callbacks which call was cut off, since Spring AI's own manager hands them only the arguments. */
final class LastReply {

    private volatile @Nullable ToolCall lastCall;
    private volatile boolean cutOff;

    void clear() {
        lastCall = null;
        cutOff = false;
    }

    /** Takes a whole response, or the next chunk of a streamed one. */
    void observe(ChatResponse response) {
        if (response.hasToolCalls()) {
            List<AssistantMessage.ToolCall> calls =
                    ChatResponses.messageOf(response).getToolCalls();
            lastCall = ChatResponses.callOf(calls.get(calls.size() - 1));
        }
        if (ChatResponses.isCutOff(response)) {
            cutOff = true;
        }
    }

    /** Returns the call, in a form that is refused if it was cut off. */
    ToolCall check(ToolCall call) {
        ToolCall last = lastCall;
        boolean isLast = last != null
                && last.name().equals(call.name())
                && (call.id().isEmpty() || call.id().equals(last.id()))
                && argumentsOf(last).equals(argumentsOf(call));
        return cutOff && isLast ? CutOffCalls.refused(call) : call;
    }

    /** Spring AI's manager passes blank arguments as an empty object. */
    private static String argumentsOf(ToolCall call) {
        return call.arguments().isBlank() ? "{}" : call.arguments();
    }
}
