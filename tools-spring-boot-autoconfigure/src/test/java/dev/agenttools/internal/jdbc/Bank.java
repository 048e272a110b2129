package dev.agenttools.internal.jdbc;

import dev.agenttools.AgentTool;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;

/** An atomic tool that adds a row for each refund, and then does what a test says. */
class Bank {

    static final String TABLE = "CREATE TABLE refund (order_id VARCHAR(40) NOT NULL, amount INTEGER NOT NULL)";

    private final Queue<Callable<?>> script = new ConcurrentLinkedQueue<>();
    private final JdbcClient jdbc;

    Bank(DataSource dataSource) {
        this.jdbc = JdbcClient.create(dataSource);
    }

    public void then(Callable<?> step) {
        script.add(step);
    }

    @AgentTool(oncePer = "orderId", atomic = true)
    @Transactional
    public String refund(String orderId, int amount) throws Exception {
        insert(orderId, amount);
        Callable<?> step = script.poll();
        if (step != null) {
            step.call();
        }
        return "refunded " + orderId;
    }

    public void insert(String orderId, int amount) {
        jdbc.sql("INSERT INTO refund (order_id, amount) VALUES (?, ?)")
                .params(orderId, amount)
                .update();
    }
}
