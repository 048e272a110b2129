package dev.agenttools.internal.journal;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolExecutionContext;
import java.math.BigDecimal;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Writes whose body a test supplies. */
public class Till {

    private final List<String> keys = new CopyOnWriteArrayList<>();
    private final Queue<Callable<String>> script = new ConcurrentLinkedQueue<>();

    /** Sets what the next run does. Without that, it returns a receipt. */
    public void then(Callable<String> run) {
        script.add(run);
    }

    /** The idempotency key of each run. */
    public List<String> runs() {
        return keys;
    }

    @AgentTool(oncePer = "orderId")
    public String refund(String orderId, BigDecimal amount, @Nullable String password, ToolExecutionContext context) {
        return run(context);
    }

    @AgentTool(oncePer = "orderId", idempotent = true)
    public String capture(String orderId, BigDecimal amount, ToolExecutionContext context) {
        return run(context);
    }

    @AgentTool
    public String order(String item, @Nullable BigDecimal size, ToolExecutionContext context) {
        return run(context);
    }

    @AgentTool(readOnly = true)
    public String menu(int page) {
        return "coffee";
    }

    private String run(ToolExecutionContext context) {
        keys.add(context.idempotencyKey());
        Callable<String> next = script.poll();
        try {
            return next == null ? "receipt " + keys.size() : next.call();
        } catch (RuntimeException ex) {
            throw ex;
        } catch (Exception ex) {
            throw new IllegalStateException(ex);
        }
    }
}
