package dev.agenttools.sample.shop;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolException;
import dev.agenttools.Toolset;
import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Tools on the orders. The annotation processor makes each method's Javadoc its description for the model. */
@Component
@Toolset(name = "orders")
class OrderTools {

    private final OrderRepository orders;

    OrderTools(OrderRepository orders) {
        this.orders = orders;
    }

    /**
     * Finds a customer's orders, newest first.
     *
     * @param email The customer's e-mail address
     * @param limit The most orders to return
     */
    @AgentTool(readOnly = true)
    public List<Order.Summary> findOrders(
            @NotBlank String email, @ToolArg(defaultValue = "10") @Min(1) @Max(100) int limit) {
        return orders.findByEmailIgnoreCaseOrderByPlacedOnDesc(email.strip(), Limit.of(limit));
    }

    /**
     * Refunds part or all of an order, and the same amount only once. A refund above 100 waits for a person's approval.
     *
     * @param orderId The order's id
     * @param amount The amount in euros, at most what is not yet refunded
     * @param reason Why the customer gets the money back
     */
    @AgentTool(
            confirmWhen = "amount > 100",
            oncePer = {"orderId", "amount"},
            atomic = true)
    @Transactional
    public Receipt refundOrder(
            int orderId,
            @Positive @Digits(integer = 6, fraction = 2) BigDecimal amount,
            @NotBlank @Size(max = 200) String reason) {
        Order order = orders.findForUpdateById(orderId)
                .orElseThrow(() -> new ToolException("There is no order " + orderId + ". Look it up with findOrders."));
        if (amount.compareTo(order.leftToRefund()) > 0) {
            throw new ToolException("Only %s of order %s is left to refund.".formatted(order.leftToRefund(), orderId));
        }
        order.refund(amount, reason);
        return new Receipt(orderId, amount.setScale(2), order.leftToRefund());
    }

    record Receipt(int orderId, BigDecimal refunded, BigDecimal leftToRefund) {}
}
