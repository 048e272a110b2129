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
import java.time.LocalDate;
import java.util.List;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Tools on the orders. The annotation processor makes each method's Javadoc its description for the model. */
@Component
@Toolset(name = "orders")
class OrderTools {

    private final JdbcClient jdbc;

    OrderTools(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * Finds a customer's orders, newest first.
     *
     * @param email The customer's e-mail address
     * @param limit The most orders to return
     */
    @AgentTool(readOnly = true)
    public List<Order> findOrders(@NotBlank String email, @ToolArg(defaultValue = "10") @Min(1) @Max(100) int limit) {
        return jdbc.sql("select * from orders where email = lower(?) order by placed_on desc limit ?")
                .params(email.strip(), limit)
                .query(DataClassRowMapper.newInstance(Order.class))
                .list();
    }

    /**
     * Refunds part or all of an order. A refund above 100 waits for a person's approval.
     *
     * @param orderId The order's id
     * @param amount The amount in euros, at most what is not yet refunded
     * @param reason Why the customer gets the money back
     */
    @AgentTool(confirmWhen = "amount > 100")
    @Transactional
    public Refund refundOrder(
            int orderId,
            @Positive @Digits(integer = 6, fraction = 2) BigDecimal amount,
            @NotBlank @Size(max = 200) String reason) {
        // The row stays locked until the commit, so two refunds cannot both spend what is left.
        BigDecimal left = jdbc.sql("select total - refunded from orders where id = ? for update")
                .param(orderId)
                .query(BigDecimal.class)
                .optional()
                .orElseThrow(() -> new ToolException("There is no order " + orderId + ". Look it up with findOrders."));
        if (amount.compareTo(left) > 0) {
            throw new ToolException("Only %s of order %s is left to refund.".formatted(left, orderId));
        }
        jdbc.sql("update orders set refunded = refunded + ? where id = ?")
                .params(amount, orderId)
                .update();
        jdbc.sql("insert into refunds (order_id, amount, reason) values (?, ?, ?)")
                .params(orderId, amount, reason)
                .update();
        return new Refund(orderId, amount.setScale(2), left.subtract(amount));
    }

    record Order(
            int id, String sku, LocalDate placedOn, BigDecimal total, BigDecimal refunded, String trackingNumber) {}

    record Refund(int orderId, BigDecimal refunded, BigDecimal leftToRefund) {}
}
