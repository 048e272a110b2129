package example.bank;

import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OrderBy;
import java.util.List;
import org.hibernate.annotations.TenantId;

@Entity
public class Customer {

    @Id
    private Integer id;

    @TenantId
    private String tenant;

    private String number;

    private String name;

    private String adviser;

    private int balance;

    /** Lazy, as every collection is by default. */
    @ElementCollection
    @CollectionTable(name = "statement")
    @Column(name = "title")
    @OrderBy
    private List<String> statements;

    protected Customer() {}

    Customer(int id, String number, String name, String adviser) {
        this.id = id;
        this.number = number;
        this.name = name;
        this.adviser = adviser;
    }

    public String getName() {
        return name;
    }

    public String getAdviser() {
        return adviser;
    }

    public List<String> getStatements() {
        return statements;
    }

    int credit(int amount) {
        balance += amount;
        return balance;
    }
}
