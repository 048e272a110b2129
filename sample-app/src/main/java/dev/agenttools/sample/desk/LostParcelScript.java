package dev.agenttools.sample.desk;

import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;

/** Plays the model's part in one conversation, so that the sample needs no key. The calls that it asks for are real. */
final class LostParcelScript implements ChatModel {

    private static final Pattern ARTIFACT_ID = Pattern.compile("id=(\\w+)");

    @Override
    public ChatResponse call(Prompt prompt) {
        List<Message> messages = prompt.getInstructions();
        long turn = messages.stream().filter(AssistantMessage.class::isInstance).count();
        String lastResult = messages.get(messages.size() - 1) instanceof ToolResponseMessage results
                ? results.getResponses().get(results.getResponses().size() - 1).responseData()
                : "";
        return new ChatResponse(List.of(new Generation(reply((int) turn, lastResult))));
    }

    @Override
    public ChatOptions getOptions() {
        return ToolCallingChatOptions.builder().build();
    }

    private static AssistantMessage reply(int turn, String lastResult) {
        return switch (turn) {
            case 0 -> say("I'll look up her orders.", ask("findOrders", "{\"email\": \"ada@example.com\"}"));
            case 1 ->
                say(
                        "She has two. I'll track both, and read the warehouse's log meanwhile.",
                        ask("trackShipment", "{\"trackingNumber\": \"PK-1001\"}"),
                        ask("trackShipment", "{\"trackingNumber\": \"PK-1002\"}"),
                        ask("readLog", "{}"));
            case 2 ->
                say(
                        "The carrier has lost the grinder. The log was cut, so I'll search the whole of it.",
                        ask("search_artifact", "{\"pattern\": \"PK-1002\", \"id\": \"%s\"}".formatted(id(lastResult))));
            case 3 ->
                say(
                        "The warehouse confirms it. I'll refund the order.",
                        ask("refundOrder", "{\"orderId\": 1002, \"amount\": 149.00, \"reason\": \"Parcel lost\"}"));
            default -> say(conclusion(lastResult));
        };
    }

    private static String conclusion(String refund) {
        if (refund.contains("[Already done")) {
            return "That refund was made earlier, so I have not made it again.";
        }
        if (!refund.startsWith("{\"error\"")) {
            return "Done. You can tell Ada that 149.00 euros are on their way back to her.";
        }
        return refund.startsWith("{\"error\":\"confirmation_denied\"")
                ? "The refund was denied, so no money has moved."
                : "The refund did not go through. The last result says why.";
    }

    /** Reads the artifact's id where a model would: in the marker of the cut. */
    private static String id(String log) {
        Matcher matcher = ARTIFACT_ID.matcher(log);
        return matcher.find() ? matcher.group(1) : "";
    }

    private static AssistantMessage say(String text, ToolCall... calls) {
        return AssistantMessage.builder()
                .content(text)
                .toolCalls(List.of(calls))
                .build();
    }

    private static ToolCall ask(String tool, String arguments) {
        return new ToolCall(UUID.randomUUID().toString(), "function", tool, arguments);
    }
}
