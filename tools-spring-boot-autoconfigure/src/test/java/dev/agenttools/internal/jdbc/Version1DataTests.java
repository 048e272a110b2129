package dev.agenttools.internal.jdbc;

import static dev.agenttools.ToolErrorCode.CONFIRMATION_DENIED;
import static dev.agenttools.ToolErrorCode.CONFIRMATION_REQUIRED;
import static dev.agenttools.ToolErrorCode.RATE_LIMITED;
import static dev.agenttools.internal.jdbc.Version1Tools.order;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.agenttools.PendingApproval;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Upgrades a database with the rows that commit 7eddb10 wrote to PostgreSQL, at midnight by its clock. */
class Version1DataTests {

    private static final ToolExecutionContext ALICE =
            user("alice").toBuilder().tenantId("north").conversationId("c1").build();

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    @BeforeEach
    void restoreTheRows() throws IOException {
        new ResourceDatabasePopulator(new ClassPathResource("dev/agenttools/jdbc/schema-v1.sql"))
                .execute(database.pool(1));
        JsonNode tables = JsonMapper.shared()
                .readTree(new ClassPathResource("version-1-rows.json", getClass()).getContentAsByteArray());
        tables.forEachEntry((table, rows) -> rows.forEach(row -> database.jdbc()
                .sql("INSERT INTO %s (%s) VALUES (%s)"
                        .formatted(
                                table,
                                String.join(", ", row.propertyNames()),
                                String.join(", ", Collections.nCopies(row.size(), "?"))))
                .params(row.propertyStream()
                        .map(column -> valueOf(column.getKey(), column.getValue()))
                        .toList())
                .update()));
        // Permits follow the database's clock, which a test cannot set back.
        database.execute(
                "UPDATE agent_tools_rate_limit SET full_micros = full_micros - asked_micros + %s, asked_micros = %<s"
                        .formatted(Dialect.NOW_MICROS));
    }

    @Test
    void approvalsAndDenialsStillHold() {
        at("00:10").run(context -> {
            ToolApprovals approvals = context.getBean(ToolApprovals.class);
            PendingApproval pending = approvals.pendingInTenant("north").get(0);
            assertThat(approvals.pendingFor(ALICE)).containsExactly(pending);
            assertThat(tools(context).call("refund", order("pending"), ALICE).content())
                    .contains(pending.id());
            assertThatExceptionOfType(ToolException.class)
                    .isThrownBy(() -> approvals.approveWithChanges(pending.id(), "{\"amount\":1}", "bob"));
            assertThat(approvals.approve(pending.id())).isTrue();
            content(tools(context).call("refund", order("pending"), ALICE));

            ToolExecutionContext elsewhere =
                    ALICE.toBuilder().conversationId("c2").build();
            failure(tools(context).call("refund", order("approved"), elsewhere), CONFIRMATION_REQUIRED);
            content(tools(context).call("refund", order("approved"), ALICE));
            failure(tools(context).call("refund", order("approved"), ALICE), CONFIRMATION_REQUIRED);

            assertThat(failure(tools(context).call("refund", order("denied"), ALICE), CONFIRMATION_DENIED))
                    .contains("Too late");
        });
    }

    @Test
    void approvalsExpireAsBefore() {
        at("00:15")
                .run(context ->
                        failure(tools(context).call("refund", order("approved"), ALICE), CONFIRMATION_REQUIRED));
    }

    @Test
    void artifactOpensWholeAndASpentPermitStaysSpent() {
        String id = database.jdbc()
                .sql("SELECT id FROM agent_tools_artifact")
                .query(String.class)
                .single();
        at("00:10").run(context -> {
            assertThat(content(tools(context).call("read_artifact", "{\"id\":\"" + id + "\"}", ALICE)))
                    .contains(Version1Tools.REPORT.strip());
            failure(tools(context).call("quote", "{}", ALICE), RATE_LIMITED);
            content(tools(context).call("quote", "{}", user("bob")));
        });
    }

    private ApplicationContextRunner at(String time) {
        return database.application(Version1Tools.class)
                .withBean(Clock.class, () -> Clock.fixed(Instant.parse("2026-01-01T" + time + ":00Z"), ZoneOffset.UTC))
                .withPropertyValues("agent.tools.overrides.quote.rate-limit=1/1d");
    }

    private static Object valueOf(String column, JsonNode value) {
        if (value.isNumber()) {
            return value.longValue();
        }
        return column.equals("content") ? value.binaryValue() : value.stringValue(null);
    }
}
