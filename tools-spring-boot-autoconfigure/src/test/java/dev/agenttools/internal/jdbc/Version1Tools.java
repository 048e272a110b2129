package dev.agenttools.internal.jdbc;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tools with which commit 7eddb10 wrote {@code version-1-rows.json}. Its digests depend on these declarations. */
class Version1Tools {

    static final String REPORT = "A line of the report\n".repeat(40);

    enum Speed {
        SLOW,
        FAST
    }

    record Line(String sku, @Positive int count, @Nullable LocalDate due) {}

    @AgentTool(description = "Refunds an order", requiresConfirmation = true)
    public String refund(
            @ToolArg(description = "The order") String orderId,
            @Positive BigDecimal amount,
            List<Line> lines,
            @ToolArg(defaultValue = "SLOW") Speed speed,
            @Nullable String password) {
        return "refunded " + orderId;
    }

    @AgentTool(description = "Quotes a price", readOnly = true)
    public String quote() {
        return "quoted";
    }

    @AgentTool(description = "Prints a report", readOnly = true)
    public String report() {
        return REPORT;
    }

    static String order(String id) {
        return """
                {"orderId":"%s","amount":150.00,"lines":[{"sku":"a","count":2,"due":"2026-02-01"}],"password":"hunter2x"}
                """.formatted(id);
    }
}
