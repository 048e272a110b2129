package dev.agenttools.sample.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Money that went back to a customer. */
@Entity
@Table(name = "refunds")
@SuppressWarnings("unused") // Hibernate reads the fields.
class Refund {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Integer id;

    @ManyToOne(optional = false)
    private Order order;

    private BigDecimal amount;

    private String reason;

    protected Refund() {}

    Refund(Order order, BigDecimal amount, String reason) {
        this.order = order;
        this.amount = amount;
        this.reason = reason;
    }
}
