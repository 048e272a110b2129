package dev.agenttools.sample.desk;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.Toolbox;
import dev.agenttools.springai.ToolLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.core.NestedExceptionUtils;

/** One conversation between the clerk and the model. Only its status and steps may be read while it runs. */
final class Conversation {

    private static final Log logger = LogFactory.getLog(Conversation.class);

    private static final String INSTRUCTIONS =
            "You help a shop's support clerk. Use the tools for every fact and action, and answer briefly.";

    private final Timeline timeline = new Timeline();
    private final Toolbox tools;
    private final ToolLoop loop;
    private final ToolExecutionContext context;

    private List<Message> messages = List.of(new SystemMessage(INSTRUCTIONS));
    private List<String> approvalIds = List.of();
    private volatile String status = "not_started";

    Conversation(ChatModel model, Toolbox tools) {
        this.tools = tools;
        this.loop = ToolLoop.builder(model).listener(timeline).build();
        // With no user, the conversation owns its approvals and artifacts, so a decision holds for it alone.
        this.context = ToolExecutionContext.builder()
                .conversationId(UUID.randomUUID().toString())
                .attribute(timeline)
                .build();
    }

    void say(String text) {
        timeline.add("clerk", text);
        messages = new ArrayList<>(messages);
        messages.add(new UserMessage(text));
        run();
    }

    /** Runs until the model answers or a call waits for approval. A paused run resumes from its messages alone. */
    void run() {
        status = "running";
        try {
            ToolLoop.Result result = loop.run(messages, tools, context);
            messages = result.messages();
            approvalIds = result.approvalIds();
            status = result.status().name().toLowerCase(Locale.ROOT);
        } catch (ToolLoop.AbortedException ex) {
            // Keeping the messages means that the calls so far are not repeated.
            messages = ex.messages();
            approvalIds = List.of();
            status = "failed";
            timeline.add("notice", ex.getMessage() + ". The application's log says why.");
            logger.warn(ex.getMessage() + ": " + NestedExceptionUtils.getMostSpecificCause(ex));
        }
    }

    List<String> approvalIds() {
        return approvalIds;
    }

    String status() {
        return status;
    }

    List<Step> steps() {
        return timeline.steps();
    }
}
