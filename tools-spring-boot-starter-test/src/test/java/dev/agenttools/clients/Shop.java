package dev.agenttools.clients;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolExecutionContext;
import jakarta.validation.constraints.Max;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Tools that record what they did. */
class Shop {

    static final String TOKEN = "ghp_" + "Zx81Qm4Lw7".repeat(3) + "Kd93Tb";

    private final List<String> effects = new CopyOnWriteArrayList<>();

    private final Semaphore stalls = new Semaphore(0);

    public List<String> effects() {
        return effects;
    }

    @AgentTool(description = "Counts a shelf", readOnly = true, permissions = "permission-4711")
    public Map<String, Integer> stock(@Max(9) int shelf, ToolExecutionContext context) {
        effects.add("stock for " + context.userId());
        return Map.of("count", shelf);
    }

    @AgentTool(description = "Gives the log", readOnly = true)
    public String log() {
        return "key " + TOKEN + "\nan ordinary line".repeat(20_000);
    }

    @AgentTool(description = "Cancels orders")
    public void cancel(Optional<String> only) {
        effects.add("cancel " + only.orElse("everything"));
    }

    @AgentTool(description = "Pays", requiresConfirmation = true)
    public void pay(Optional<String> invoice) {
        effects.add("pay");
    }

    @AgentTool(description = "Prints a receipt", returnDirect = true)
    public String receipt(int number) {
        return "Receipt " + number;
    }

    @AgentTool(description = "Ignores its timeout until the next chat", timeout = "100ms")
    public void stall(String route) {
        stalls.acquireUninterruptibly();
    }

    public void reset() {
        effects.clear();
        stalls.release(stalls.getQueueLength());
    }

    @AgentTool(description = "Finds orders", readOnly = true)
    public void find(
            @Nullable LocalDate since,
            Optional<UUID> customer,
            @ToolArg(defaultValue = "10") @Max(50) int limit,
            Optional<Thread.State> state,
            List<Line> lines) {
        effects.add("find " + since + " " + customer + " " + limit + " " + state);
    }

    record Line(String sku, @Nullable LocalDate due) {}
}
