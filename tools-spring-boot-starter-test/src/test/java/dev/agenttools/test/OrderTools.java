package dev.agenttools.test;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import org.springframework.stereotype.Component;

@Component
class OrderTools {

    private final Orders orders;

    OrderTools(Orders orders) {
        this.orders = orders;
    }

    @AgentTool(description = "Tells where an order is", readOnly = true)
    public Status orderStatus(String id) {
        String state = orders.stateOf(id);
        if (state == null) {
            throw new ToolException("There is no order " + id + ". Ask the customer to check the number.");
        }
        return new Status(id, state);
    }

    record Status(String id, String state) {}

    interface Orders {

        String stateOf(String id);
    }
}
