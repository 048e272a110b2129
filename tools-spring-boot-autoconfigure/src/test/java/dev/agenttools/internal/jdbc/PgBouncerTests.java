package dev.agenttools.internal.jdbc;

import static dev.agenttools.ToolErrorCode.CONFIRMATION_REQUIRED;
import static dev.agenttools.internal.jdbc.SharedTools.order;
import static dev.agenttools.internal.jdbc.SharedTools.range;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** The stores behind a PgBouncer in transaction mode, which has fewer server connections than it has clients. */
@EnabledIfSystemProperty(named = "pgbouncer.port", matches = "\\d+")
class PgBouncerTests {

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    @Test
    void everyStoreWorksWithTheDriversDefaults() {
        ApplicationContextRunner application = TestDatabase.applicationAt(
                        "jdbc:postgresql://127.0.0.1:" + Integer.getInteger("pgbouncer.port") + "/pooled",
                        SharedTools.class)
                .withPropertyValues("agent.tools.overrides.quote.rate-limit=1000/1h", "agent.tools.jdbc.timeout=30s");
        AtomicInteger users = new AtomicInteger();

        application.run(one -> application.run(two -> {
            Together.run(8, () -> useEveryStore(one, two, user("u" + users.incrementAndGet())));

            assertThat(one.getBean(SharedTools.class).runs()
                            + two.getBean(SharedTools.class).runs())
                    .isEqualTo(8 * 10 * 2);
        }));
    }

    @Test
    void withoutAPoolerStatementsAreStillPrepared() {
        Database direct = database.closeLater(new Database(database.pool(1), Duration.ofSeconds(30)));
        assertThat(direct.run(PreparedStatements::areSafe)).isTrue();
    }

    private static boolean useEveryStore(ApplicationContext one, ApplicationContext two, ToolExecutionContext user) {
        for (int i = 0; i < 10; i++) {
            ToolRegistry tools = tools(i % 2 == 0 ? one : two);
            content(tools.call("quote", "{}", user));
            failure(tools.call("refund", order(i), user), CONFIRMATION_REQUIRED);
            ToolApprovals approvals = two.getBean(ToolApprovals.class);
            approvals.approve(approvals.pendingFor(user).get(0).id());
            content(tools.call("refund", order(i), user));
            assertThat(tools.call("report", range(i, 512), user).artifactId()).isPresent();
        }
        return true;
    }
}
