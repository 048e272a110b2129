package dev.agenttools.internal.langchain4j;

import dev.agenttools.ToolCall;
import dev.agenttools.internal.format.HistoryRepair;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import java.util.ArrayList;
import java.util.List;

/** Applies {@link HistoryRepair} to a copy of LangChain4j's messages, and adds those that carry media. */
final class OutgoingMessages {

    private OutgoingMessages() {}

    static List<ChatMessage> of(List<ChatMessage> messages) {
        List<ChatMessage> valid = new ArrayList<>();
        int next = 0;
        while (next < messages.size()) {
            ChatMessage message = messages.get(next++);
            if (message instanceof AiMessage reply && reply.hasToolExecutionRequests()) {
                List<ToolExecutionResultMessage> results = new ArrayList<>();
                while (next < messages.size() && messages.get(next) instanceof ToolExecutionResultMessage result) {
                    results.add(result);
                    next++;
                }
                valid.add(withValidArguments(reply));
                valid.addAll(withEveryResult(reply.toolExecutionRequests(), results));
                ResultMedia.messageAfter(results).ifPresent(valid::add);
            } else {
                valid.add(message);
            }
        }
        return valid;
    }

    private static AiMessage withValidArguments(AiMessage reply) {
        List<ToolExecutionRequest> requests = reply.toolExecutionRequests().stream()
                .map(request -> request.toBuilder()
                        .arguments(HistoryRepair.arguments(request.arguments()))
                        .build())
                .toList();
        return requests.equals(reply.toolExecutionRequests())
                ? reply
                : reply.toBuilder().toolExecutionRequests(requests).build();
    }

    private static List<ToolExecutionResultMessage> withEveryResult(
            List<ToolExecutionRequest> requests, List<ToolExecutionResultMessage> results) {
        if (results.size() >= requests.size()) {
            return results;
        }
        return HistoryRepair.responses(
                requests.stream().map(ToolboxExecutor::callOf).toList(),
                results,
                result -> new ToolCall(result.id(), result.toolName(), ""),
                call -> ToolExecutionResultMessage.builder()
                        .id(call.id().isEmpty() ? null : call.id())
                        .toolName(call.name())
                        .text(HistoryRepair.MISSING_RESULT)
                        .isError(true)
                        .build());
    }
}
