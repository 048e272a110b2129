package dev.agenttools.sample.shop;

import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.repository.Repository;

/** The shop's products. */
interface ProductRepository extends Repository<Product, String> {

    List<Product> findAllByOrderBySku();

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<Product> findForUpdateBySkuIgnoreCase(String sku);
}
