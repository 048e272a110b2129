package dev.agenttools.sample.shop;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;

/** A customer's order of one product. */
@Entity
@Table(name = "orders")
@SuppressWarnings("unused") // Hibernate reads the fields.
class Order {

    @Id
    private int id;

    private String email;

    private String sku;

    private LocalDate placedOn;

    private BigDecimal total;

    private BigDecimal refunded;

    private String trackingNumber;

    @OneToMany(mappedBy = "order", cascade = CascadeType.PERSIST)
    private List<Refund> refunds;

    protected Order() {}

    BigDecimal leftToRefund() {
        return total.subtract(refunded);
    }

    void refund(BigDecimal amount, String reason) {
        refunded = refunded.add(amount);
        refunds.add(new Refund(this, amount, reason));
    }

    /** What a model gets to see of an order. */
    record Summary(
            int id, String sku, LocalDate placedOn, BigDecimal total, BigDecimal refunded, String trackingNumber) {}
}
