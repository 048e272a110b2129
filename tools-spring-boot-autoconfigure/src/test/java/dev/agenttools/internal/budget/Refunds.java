package dev.agenttools.internal.budget;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import dev.agenttools.Toolset;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Tools that move money. The order's id says how a refund ends. */
@Toolset(name = "money")
public class Refunds {

    @AgentTool(description = "Refunds an order")
    public String refund(String order, Optional<BigDecimal> amount) {
        return switch (order) {
            case "declined" -> throw new ToolException("The card was declined.");
            case "lost" -> throw new IllegalStateException("The line went dead");
            default -> "refunded";
        };
    }

    @AgentTool(description = "Credits lines")
    public String credit(List<Line> lines) {
        return "credited";
    }

    @AgentTool(description = "Searches, for a fee", readOnly = true)
    public String search(String text) {
        return "found";
    }

    public record Line(double unitPrice) {}
}
