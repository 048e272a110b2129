package dev.agenttools.internal.springai;

import dev.agenttools.ToolCall;
import dev.agenttools.internal.format.StopReason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;

/** Reads a model's response, which clients split into generations for choices, thoughts and parts. */
final class ChatResponses {

    private ChatResponses() {}

    static String finishReasonOf(ChatResponse response) {
        Generation first = response.getResult();
        return first == null
                ? ""
                : Objects.requireNonNullElse(first.getMetadata().getFinishReason(), "");
    }

    static StopReason stopReasonOf(ChatResponse response) {
        return StopReason.of(finishReasonOf(response));
    }

    /** Throws unless the turn is over. A chunk of a stream may rightly say that it is in progress. */
    static void requireAnswer(ChatResponse response, boolean chunk) {
        if (!chunk || stopReasonOf(response) != StopReason.PENDING) {
            StopReason.ofEndedTurn(finishReasonOf(response));
        }
    }

    static boolean isCutOff(ChatResponse response) {
        return response.getResults().stream()
                .anyMatch(choice -> StopReason.of(choice.getMetadata().getFinishReason()) == StopReason.CUT_OFF);
    }

    /** The message that continues the conversation: the first with calls, else the answer without the thoughts. */
    static AssistantMessage messageOf(ChatResponse response) {
        List<AssistantMessage> messages =
                response.getResults().stream().map(Generation::getOutput).toList();
        return messages.stream()
                .filter(AssistantMessage::hasToolCalls)
                .findFirst()
                .orElseGet(() -> answerIn(messages));
    }

    /**
     * {@code content()} and the aggregator of a stream read only the first generation. When that is a thought, they
     * take it for the answer, and lose the answer or the calls.
     */
    static ChatResponse withAnswerFirst(ChatResponse response) {
        Generation first = response.getResult();
        if (first == null || messageOf(response).equals(first.getOutput())) {
            return response;
        }
        AssistantMessage answer = messageOf(response);
        List<Generation> generations = new ArrayList<>(List.of(new Generation(answer, first.getMetadata())));
        for (Generation other : response.getResults()) {
            boolean inAnswer = answer.hasToolCalls()
                    ? other.getOutput().equals(answer)
                    : isPartOfAnswer(other.getOutput(), first.getOutput());
            if (!inAnswer) {
                generations.add(other);
            }
        }
        return new ChatResponse(generations, response.getMetadata());
    }

    /** Gemini's client makes a generation of each part of a candidate, and marks each as a thought or not. */
    private static AssistantMessage answerIn(List<AssistantMessage> messages) {
        AssistantMessage first = messages.get(0);
        if (!first.getMetadata().containsKey("isThought")) {
            return first;
        }
        List<AssistantMessage> parts =
                messages.stream().filter(part -> isPartOfAnswer(part, first)).toList();
        String text = parts.stream().map(AssistantMessage::getText).collect(Collectors.joining());
        return parts.isEmpty()
                ? first.mutate()
                        .content("")
                        .properties(asAnswer(first.getMetadata()))
                        .build()
                : parts.get(0).mutate().content(text).build();
    }

    /** A stream's chunk may hold only a thought, and its signature has to reach the whole message. */
    private static Map<String, Object> asAnswer(Map<String, Object> metadata) {
        Map<String, Object> answer = new HashMap<>(metadata);
        answer.put("isThought", false);
        return answer;
    }

    private static boolean isPartOfAnswer(AssistantMessage part, AssistantMessage first) {
        return Boolean.FALSE.equals(part.getMetadata().get("isThought"))
                && candidateOf(part).equals(candidateOf(first));
    }

    private static Object candidateOf(AssistantMessage part) {
        return part.getMetadata().getOrDefault("candidateIndex", 0);
    }

    static ToolCall callOf(AssistantMessage.ToolCall call) {
        return new ToolCall(call.id(), call.name(), call.arguments());
    }

    static ToolResponse responseTo(AssistantMessage.ToolCall call, String json) {
        return new ToolResponse(call.id(), call.name(), json);
    }
}
