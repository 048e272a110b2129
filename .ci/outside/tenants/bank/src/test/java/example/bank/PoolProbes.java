package example.bank;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolRegistry;
import jakarta.persistence.EntityManager;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.hibernate.Session;
import org.hibernate.engine.spi.SessionImplementor;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Endpoints that bring about the moments at which a request and a tool compete for a session or a connection. */
@RestController
class PoolProbes {

    private final CyclicBarrier allTen = new CyclicBarrier(10);
    private final Semaphore callerIsDone = new Semaphore(0);
    private final Customers customers;
    private final EntityManager entities;
    private final ToolRegistry tools;
    private final CustomerTools service;
    private volatile Session ofTheAttempt;

    PoolProbes(Customers customers, EntityManager entities, ToolRegistry tools, CustomerTools service) {
        this.customers = customers;
        this.entities = entities;
        this.tools = tools;
        this.service = service;
    }

    /** Open-in-view keeps the connection of the read, so the ten requests hold the whole pool at the barrier. */
    @GetMapping("/probes/interest")
    String readAndThenCallATransactionalTool(@RequestParam boolean direct) throws Exception {
        Customer nils = customers.findByNumber("C-2").orElseThrow();
        allTen.await(20, TimeUnit.SECONDS);
        Object paid = direct
                ? service.payInterest("C-2")
                : tools.call("payInterest", "{\"number\":\"C-2\"}").content();
        return paid + " " + nils.getStatements();
    }

    @GetMapping("/probes/timeout")
    Map<String, Object> goOnAfterATimeout() {
        customers.findByNumber("C-1").orElseThrow();
        try {
            String result = tools.call("ignoreTheTimeout", "{}").content();
            return Map.of(
                    "timedOut", result.contains("timeout_error"),
                    "shared", Objects.requireNonNull(ofTheAttempt) == entities.unwrap(SessionImplementor.class),
                    "statements",
                            customers
                                    .findByNumber("C-1")
                                    .orElseThrow()
                                    .getStatements()
                                    .size());
        } finally {
            callerIsDone.release();
        }
    }

    @AgentTool(description = "Keeps its session past its time", timeout = "1s")
    @Transactional
    public void ignoreTheTimeout() {
        ofTheAttempt = entities.unwrap(SessionImplementor.class);
        callerIsDone.acquireUninterruptibly();
    }
}
