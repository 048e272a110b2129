package example.chat;

import dev.agenttools.AgentTool;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Component;

@Component
class ShopTools {

    private final JdbcClient jdbc;

    ShopTools(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @PreAuthorize("hasRole('CUSTOMER')")
    @AgentTool(description = "Refunds an amount", requiresConfirmation = true)
    public String refund(int amount, String pin) {
        return record("refund " + amount + " with " + pin);
    }

    @PreAuthorize("hasRole('CUSTOMER')")
    @AgentTool(description = "Tells the customer by e-mail")
    public String mail() {
        return record("mail");
    }

    private String record(String effect) {
        String user = SecurityContextHolder.getContext().getAuthentication().getName();
        jdbc.sql("INSERT INTO effect (text) VALUES (?)")
                .param(effect + " for " + user)
                .update();
        return "Done";
    }
}
