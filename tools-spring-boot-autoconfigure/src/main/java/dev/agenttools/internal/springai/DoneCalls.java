package dev.agenttools.internal.springai;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolErrorCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;

/** Reads from a run's messages which calls it has got done, so that equal calls keep their numbers through a pause. */
final class DoneCalls {

    private static final Pattern FAILURE = Pattern.compile(Stream.of(ToolErrorCode.values())
            .map(ToolErrorCode::text)
            .collect(Collectors.joining("|", "\\{\"error\":\"(", ")\",\"message\":")));

    private DoneCalls() {}

    /** The calls since the user's last message. Responses are matched by position, since models repeat or omit ids. */
    static List<ToolCall> in(List<Message> messages) {
        List<ToolCall> done = new ArrayList<>();
        Iterator<AssistantMessage.ToolCall> asked = Collections.emptyIterator();
        for (Message message : messages) {
            if (message instanceof UserMessage) {
                done.clear();
            } else if (message instanceof AssistantMessage reply) {
                asked = reply.getToolCalls().iterator();
            } else if (message instanceof ToolResponseMessage answers) {
                for (ToolResponseMessage.ToolResponse response : answers.getResponses()) {
                    AssistantMessage.ToolCall call = asked.hasNext() ? asked.next() : null;
                    if (call != null && isDone(response.responseData())) {
                        done.add(ChatResponses.callOf(call));
                    }
                }
            }
        }
        return done;
    }

    private static boolean isDone(String response) {
        return !FAILURE.matcher(response).lookingAt() || response.contains("\"effect\":\"done\"");
    }
}
