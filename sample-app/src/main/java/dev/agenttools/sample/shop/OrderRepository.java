package dev.agenttools.sample.shop;

import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.repository.Repository;

/** The shop's orders. */
interface OrderRepository extends Repository<Order, Integer> {

    List<Order.Summary> findByEmailIgnoreCaseOrderByPlacedOnDesc(String email, Limit limit);

    /** The row stays locked until the commit, so two refunds cannot both spend what is left. */
    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<Order> findForUpdateById(int id);
}
