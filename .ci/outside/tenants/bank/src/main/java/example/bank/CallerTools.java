package example.bank;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolExecutionContext;
import java.security.Principal;
import java.util.List;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Tools whose answer depends on who asks. */
@Service
class CallerTools {

    private final Customers customers;
    private final Visit visit;

    CallerTools(Customers customers, Visit visit) {
        this.customers = customers;
        this.visit = visit;
    }

    @AgentTool(description = "Says who is calling", readOnly = true)
    public String whoAmI(Principal user, ToolExecutionContext context) {
        return user.getName() + " at " + context.tenantId() + " in " + context.conversationId();
    }

    @AgentTool(description = "Lists the statements of my customers", readOnly = true)
    public List<String> myStatements(@AuthenticationPrincipal(expression = "username") String user) {
        return customers.findByAdviser(user).stream()
                .flatMap(customer -> customer.getStatements().stream())
                .toList();
    }

    @AgentTool(description = "Gives a customer's name", readOnly = true, cacheTtl = "1h")
    public String customerName(String number) {
        return customers.findByNumber(number).orElseThrow().getName();
    }

    @AgentTool(description = "Credits an account", requiresConfirmation = true)
    @Transactional
    public int credit(String number, int amount) {
        return customers.findByNumber(number).orElseThrow().credit(amount);
    }

    @AgentTool(description = "Tells the topic of this request", readOnly = true)
    public String topic() {
        return visit.getTopic();
    }
}
