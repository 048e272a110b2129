package example.bank;

import dev.agenttools.AgentTool;
import jakarta.persistence.EntityManager;
import java.security.Principal;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.security.access.prepost.PostFilter;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Tools that use Hibernate and the pool as any service would. */
@Service
class CustomerTools {

    private final Customers customers;
    private final EntityManager entities;
    private final JdbcClient jdbc;

    CustomerTools(Customers customers, EntityManager entities, JdbcClient jdbc) {
        this.customers = customers;
        this.entities = entities;
        this.jdbc = jdbc;
    }

    @AgentTool(description = "Counts a customer's statements", readOnly = true)
    public int countStatements(String number) {
        return customers.findByNumber(number).orElseThrow().getStatements().size();
    }

    @AgentTool(description = "Finds a customer", readOnly = true)
    public Customer customer(String number) {
        return customers.findByNumber(number).orElseThrow();
    }

    @AgentTool(description = "Finds a customer in a transaction", readOnly = true)
    @Transactional(readOnly = true)
    public Customer customerInTransaction(String number) {
        return customers.findByNumber(number).orElseThrow();
    }

    @AgentTool(description = "Finds a statement", readOnly = true)
    @Transactional(readOnly = true)
    public Statement statement(int id) {
        return entities.find(Statement.class, id);
    }

    @AgentTool(description = "Lists my customers", readOnly = true)
    @PostFilter("filterObject.adviser == authentication.name")
    @Transactional(readOnly = true)
    public List<Customer> myCustomers() {
        return customers.findAll();
    }

    @AgentTool(description = "Pays one unit of interest")
    @Transactional
    public int payInterest(String number) {
        return entities.createQuery("update Customer set balance = balance + 1 where number = :number")
                .setParameter("number", number)
                .executeUpdate();
    }

    @AgentTool(description = "Opens an account")
    @Transactional
    public void openAccount(int id, String number, Principal adviser) {
        customers.save(new Customer(id, number, "New customer", adviser.getName()));
    }

    @AgentTool(description = "Opens an account without a repository", idempotent = true)
    @Transactional
    public void persistAccount(int id, String number, Principal adviser) {
        entities.persist(new Customer(id, number, "New customer", adviser.getName()));
        entities.flush();
    }

    @AgentTool(description = "Reads a balance unless it is being changed", readOnly = true)
    public int settledBalance(int id) {
        return jdbc.sql("select balance from customer where id = ? for share nowait")
                .param(id)
                .query(int.class)
                .single();
    }

    @AgentTool(description = "Reports through JDBC", readOnly = true, timeout = "1s")
    public int jdbcReport() {
        return jdbc.sql("select 1 from pg_sleep(25)").query(int.class).single();
    }

    @AgentTool(description = "Reports through a repository", readOnly = true, timeout = "1s")
    public int jpaReport() {
        return customers.slowReport();
    }

    @AgentTool(description = "Reports through JPA in a transaction", readOnly = true, timeout = "1s")
    @Transactional(readOnly = true)
    public Object transactionalReport() {
        return entities.createNativeQuery("select 1 from pg_sleep(25)").getSingleResult();
    }
}
