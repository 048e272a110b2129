package dev.agenttools.sample.desk;

import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolCallEvent;
import dev.agenttools.ToolRegistry;
import java.util.List;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Service;

/** Holds the current conversation, and lets one request at a time move it on. */
@Service
public class SupportDesk {

    private static final String OPENING =
            "ada@example.com says that her grinder never arrived. If it is lost, refund it.";

    private final ChatModel model;
    private final ModelSettings settings;
    private final ToolRegistry tools;
    private final ToolApprovals approvals;

    private volatile Conversation conversation;

    SupportDesk(ChatModel model, ModelSettings settings, ToolRegistry tools, ToolApprovals approvals) {
        this.model = model;
        this.settings = settings;
        this.tools = tools;
        this.approvals = approvals;
        this.conversation = new Conversation(model, tools);
    }

    /** Starts a new conversation, and withdraws what the old one was waiting for. */
    public synchronized View start() {
        conversation.approvalIds().forEach(id -> approvals.deny(id, "The conversation has ended."));
        conversation = new Conversation(model, tools);
        return say(OPENING);
    }

    public synchronized View say(String text) {
        conversation.say(text);
        return view();
    }

    /** Resumes the conversation, if this is a decision that it waits for. */
    public synchronized void decided(String approvalId) {
        if (conversation.approvalIds().contains(approvalId)) {
            conversation.run();
        }
    }

    public View view() {
        Conversation current = conversation;
        return new View(settings.toString(), settings.scripted(), current.status(), current.steps());
    }

    /** Every finished call is published with its context, which is how it finds its way to the right time line. */
    @EventListener
    void onToolCall(ToolCallEvent event) {
        Timeline timeline = event.context().get(Timeline.class);
        if (timeline != null) {
            timeline.onCallEnded(event);
        }
    }

    /** The conversation at one moment. */
    public record View(String model, boolean scripted, String status, List<Step> steps) {}
}
