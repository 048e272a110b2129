package dev.agenttools.internal.jdbc;

import static dev.agenttools.ToolErrorCode.UNAVAILABLE;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.mistake;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Calls that have less time than the store's timeout, which is an hour here. */
class ImpatienceTests {

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    private final Semaphore connections = new Semaphore(Integer.MAX_VALUE / 2);

    @AfterEach
    void letGo() {
        connections.release(1000);
    }

    @Test
    void deadlineEndsTheWaitForAPermitOrAnApproval() {
        application().run(context -> {
            connections.drainPermits();
            for (ToolCall call :
                    List.of(new ToolCall("", "quote", ""), new ToolCall("", "refund", SharedTools.order(1)))) {
                ToolExecutionContext hurried = user("alice").toBuilder()
                        .deadline(Instant.now().plusMillis(200))
                        .build();
                failure(tools(context).call(call.name(), call.arguments(), hurried), UNAVAILABLE);
            }
            assertThat(context.getBean(SharedTools.class).runs()).isZero();
            letGo();
        });
    }

    @Test
    void streamIsCutInTimeAndItsDraftIsDiscarded() {
        application().run(context -> {
            Stream<String> lines = SharedTools.lines(0, 10_000).peek(line -> {
                if (line.contains("1000006000")) {
                    connections.drainPermits();
                }
            });
            tools(context)
                    .register(ToolDefinition.builder("long")
                            .description("d")
                            .timeout("3s")
                            .handler((arguments, caller) -> lines)
                            .build());
            ToolResult result = tools(context).call("long", "");
            assertThat(content(result)).contains("line 1000009999");
            assertThat(result.artifactId()).isEmpty();

            assertThat(database.count("agent_tools_artifact WHERE state = 'draft'"))
                    .isOne();
            letGo();
            Awaitility.await().until(() -> database.count("agent_tools_artifact WHERE state = 'draft'") == 0);
        });
    }

    @Test
    void missingTableStopsStartUp() {
        database.instance();
        database.execute("DROP TABLE agent_tools_rate_limit");
        application().run(context -> assertThat(mistake(context)).contains("incomplete"));
    }

    private ApplicationContextRunner application() {
        DataSource gated = new DelegatingDataSource(database.pool(4)) {
            @Override
            public Connection getConnection() throws SQLException {
                connections.acquireUninterruptibly();
                return super.getConnection();
            }
        };
        return database.application(SharedTools.class)
                .withBean(DataSource.class, () -> gated)
                .withPropertyValues(
                        "agent.tools.store=JDBC ",
                        "agent.tools.jdbc.timeout=1h",
                        "agent.tools.overrides.quote.rate-limit=1/1m");
    }
}
