package dev.agenttools.springai;

import dev.agenttools.AgentTool;
import dev.agenttools.support.Fixtures;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.springframework.ai.chat.messages.AssistantMessage;

/** A refund that needs approval and an e-mail, which all instances of a test share. */
public class Refunds {

    static final AssistantMessage REFUND_AND_MAIL =
            Script.calls("refund", "{\"amount\":150,\"card\":\"card-4711\"}", "mail", "{}");

    private final List<String> effects = new CopyOnWriteArrayList<>();
    private final CountDownLatch waiting = new CountDownLatch(1);
    private final CountDownLatch interrupted = new CountDownLatch(1);

    @AgentTool(description = "Refunds an amount", requiresConfirmation = true, permissions = "refund")
    public String refund(int amount, String card) {
        effects.add("refund " + amount);
        return "Refunded to " + card;
    }

    @AgentTool(description = "Sends an e-mail")
    public String mail() {
        effects.add("mail");
        return "Sent";
    }

    @AgentTool(description = "Waits until it is interrupted", readOnly = true)
    public String slow() {
        waiting.countDown();
        try {
            return Fixtures.hang();
        } catch (InterruptedException ex) {
            interrupted.countDown();
            return "interrupted";
        }
    }

    @AgentTool(description = "Gives a receipt to the user", readOnly = true, returnDirect = true)
    public String receipt() {
        return "Your receipt";
    }

    public List<String> effects() {
        return effects;
    }

    public CountDownLatch waiting() {
        return waiting;
    }

    public CountDownLatch interrupted() {
        return interrupted;
    }
}
