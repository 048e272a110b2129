package dev.agenttools.internal.springai;

import static org.springframework.ai.chat.messages.MessageType.SYSTEM;
import static org.springframework.ai.chat.messages.MessageType.USER;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolResult;
import dev.agenttools.internal.engine.WriteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;

/**
 * A run's messages, which are all of its state. A waiting call is known by its response's text and its position, since
 * stores drop a message's metadata and models repeat or omit ids.
 */
final class MessageHistory {

    private static final String WAITING = "{\"error\":\"" + ToolErrorCode.CONFIRMATION_REQUIRED.text() + "\"";
    private static final String SKIPPED_BEHIND =
            "{\"error\":\"" + ToolErrorCode.SKIPPED.text() + "\",\"message\":\"" + WriteOrder.NOT_RUN_YET;

    private final List<Message> messages;

    MessageHistory(List<? extends Message> messages) {
        this.messages = new ArrayList<>(messages);
        // A store may give back one message for each response.
        while (this.messages.size() > 1
                && last() instanceof ToolResponseMessage later
                && this.messages.get(this.messages.size() - 2) instanceof ToolResponseMessage earlier) {
            List<ToolResponse> both = new ArrayList<>(earlier.getResponses());
            both.addAll(later.getResponses());
            this.messages.remove(this.messages.size() - 1);
            this.messages.set(
                    this.messages.size() - 1,
                    ToolResponseMessage.builder().responses(both).build());
        }
    }

    /** The approval that a call waits for. A tool that merely passes on a nested call's refusal has already run. */
    static Optional<String> approvalOf(ToolResult result) {
        return result.error()
                .filter(error -> error.code() == ToolErrorCode.CONFIRMATION_REQUIRED && result.attempts() == 0)
                .map(error -> error.details().get("approval_id"))
                .map(Object::toString);
    }

    List<Message> messages() {
        return List.copyOf(messages);
    }

    void add(AssistantMessage reply) {
        messages.add(reply);
    }

    /** What the model said in the reply that the conversation ends with. */
    String lastReplyText() {
        return Objects.requireNonNullElse(lastReply().getText(), "");
    }

    /** Whether the messages end within a run, and not with something new for the model. */
    boolean continuesRun() {
        return lastReply().hasToolCalls();
    }

    /** The calls of the last reply that have not run yet. */
    List<OpenCall> openCalls() {
        List<AssistantMessage.ToolCall> calls = lastReply().getToolCalls();
        return openPositions().stream()
                .map(i -> new OpenCall(
                        ChatResponses.callOf(calls.get(i)),
                        last() instanceof ToolResponseMessage answered
                                ? answered.getResponses().get(i).responseData()
                                : null))
                .toList();
    }

    /** The approvals that the open calls wait for. */
    List<String> approvalIds() {
        return openCalls().stream()
                .flatMap(call -> call.approvalId().stream())
                .distinct()
                .toList();
    }

    /** The approvals of the calls that were waiting until the messages at the end came. */
    List<String> droppedApprovalIds() {
        int end = messages.size();
        while (end > 0 && List.of(USER, SYSTEM).contains(messages.get(end - 1).getMessageType())) {
            end--;
        }
        return end == 0 || end == messages.size()
                ? List.of()
                : new MessageHistory(messages.subList(0, end)).approvalIds();
    }

    /**
     * Puts in the results of the {@linkplain #openCalls() open calls}, and tells whether that was the whole batch.
     *
     * @param cutOff whether the last call was cut off, so that it must not be made later either
     */
    boolean answer(List<ToolResult> results, boolean cutOff) {
        List<AssistantMessage.ToolCall> calls = lastReply().getToolCalls();
        List<Integer> open = openPositions();
        List<ToolResponse> responses = new ArrayList<>(
                last() instanceof ToolResponseMessage earlier
                        ? earlier.getResponses()
                        : Collections.nCopies(calls.size(), new ToolResponse("", "", "")));
        for (int i = 0; i < open.size(); i++) {
            String text = textOf(results.get(i), cutOff && i == open.size() - 1);
            responses.set(open.get(i), ChatResponses.responseTo(calls.get(open.get(i)), text));
        }
        if (last() instanceof ToolResponseMessage) {
            messages.remove(messages.size() - 1);
        }
        messages.add(
                ToolResponseMessage.builder().responses(List.copyOf(responses)).build());
        return open.size() == calls.size();
    }

    /**
     * A tool's own output may start like a {@code confirmation_required} error. We put a space before such output,
     * because {@link #openPositions} would otherwise find it and the resumed loop would run the tool a second time.
     */
    private static String textOf(ToolResult result, boolean cutOff) {
        String json = ResponseMedia.textOf(result);
        boolean skipped =
                result.error().map(ToolError::code).orElse(null) == ToolErrorCode.SKIPPED && result.attempts() == 0;
        String approval = approvalOf(result).orElse(null);
        if (approval != null && !json.contains(approval)) {
            // A small output limit leaves the id out, and the run would not know what it waits for.
            json = json.substring(0, json.length() - 1) + ",\"approval_id\":\"" + approval + "\"}";
        }
        boolean staysOpen = !cutOff && (skipped || approval != null);
        return isOpen(json) && !staysOpen ? " " + json : json;
    }

    private static boolean isOpen(String response) {
        return response.startsWith(WAITING) || response.startsWith(SKIPPED_BEHIND);
    }

    private List<Integer> openPositions() {
        int calls = lastReply().getToolCalls().size();
        IntStream positions = IntStream.range(0, calls);
        if (last() instanceof ToolResponseMessage answered) {
            List<ToolResponse> responses = answered.getResponses();
            positions = positions.filter(
                    i -> responses.size() == calls && isOpen(responses.get(i).responseData()));
        }
        return positions.boxed().toList();
    }

    /** The model's message at the end, or just before the responses at the end; else an empty one. */
    private AssistantMessage lastReply() {
        int position = messages.size() - (last() instanceof ToolResponseMessage ? 2 : 1);
        return position >= 0 && messages.get(position) instanceof AssistantMessage reply
                ? reply
                : new AssistantMessage("");
    }

    private Message last() {
        return messages.get(messages.size() - 1);
    }
}
