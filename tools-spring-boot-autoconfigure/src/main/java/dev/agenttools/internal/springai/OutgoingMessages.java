package dev.agenttools.internal.springai;

import dev.agenttools.ToolCall;
import dev.agenttools.internal.format.HistoryRepair;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;

/** Makes the copy of a conversation that goes to a model. The application's messages are never changed. */
final class OutgoingMessages {

    private OutgoingMessages() {}

    /** The messages, valid for every provider and with their results within the {@link HistoryBudget}. */
    static List<Message> of(List<Message> messages, List<BoundToolbox> toolboxes, Map<String, Object> toolContext) {
        List<Message> valid = new ArrayList<>();
        int next = 0;
        while (next < messages.size()) {
            Message message = messages.get(next++);
            if (message instanceof AssistantMessage reply && reply.hasToolCalls()) {
                int first = next;
                while (next < messages.size() && messages.get(next) instanceof ToolResponseMessage) {
                    next++;
                }
                valid.add(withValidArguments(reply));
                valid.addAll(withEveryResponse(reply, messages.subList(first, next)));
            } else {
                valid.add(message);
            }
        }
        return HistoryBudget.apply(valid, toolboxes, toolContext);
    }

    private static AssistantMessage withValidArguments(AssistantMessage reply) {
        List<AssistantMessage.ToolCall> calls = reply.getToolCalls().stream()
                .map(call -> new AssistantMessage.ToolCall(
                        call.id(), call.type(), call.name(), HistoryRepair.arguments(call.arguments())))
                .toList();
        // A client's own subclass overrides mutate(), and so keeps its thinking blocks and signatures.
        return calls.equals(reply.getToolCalls())
                ? reply
                : reply.mutate()
                        .properties(reply.getMetadata())
                        .toolCalls(calls)
                        .build();
    }

    private static List<Message> withEveryResponse(AssistantMessage reply, List<Message> following) {
        List<ToolResponse> responses = following.stream()
                .flatMap(message -> ((ToolResponseMessage) message).getResponses().stream())
                .toList();
        if (responses.size() >= reply.getToolCalls().size()) {
            return following;
        }
        List<ToolResponse> complete = HistoryRepair.responses(
                reply.getToolCalls().stream().map(ChatResponses::callOf).toList(),
                responses,
                response -> new ToolCall(response.id(), response.name(), ""),
                call -> new ToolResponse(call.id(), call.name(), HistoryRepair.MISSING_RESULT));
        return List.of(ToolResponseMessage.builder().responses(complete).build());
    }
}
