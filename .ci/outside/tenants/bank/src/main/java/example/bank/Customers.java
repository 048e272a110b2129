package example.bank;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

interface Customers extends JpaRepository<Customer, Integer> {

    Optional<Customer> findByNumber(String number);

    List<Customer> findByAdviser(String adviser);

    @Query(value = "select 1 from pg_sleep(25)", nativeQuery = true)
    int slowReport();
}
