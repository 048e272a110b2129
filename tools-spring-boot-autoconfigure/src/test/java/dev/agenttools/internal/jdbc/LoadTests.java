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
import dev.agenttools.ToolResult;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.json.JsonMapper;

/** Large artifacts and many calls. It also prints the rates that the manual quotes. */
@OnPostgresql
class LoadTests {

    static final Duration PHASE = Duration.ofSeconds(Long.getLong("load.seconds", 1));

    private static final ToolExecutionContext ALICE = user("alice");

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    @Test
    void artifactOfTwiceTheHeapIsStoredReadSearchedAndSwept() {
        assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(128L << 20);
        int lines = (256 << 20) / 64 + 1;
        String last = SharedTools.lines(lines - 1, 1).findFirst().orElseThrow();
        database.application(SharedTools.class)
                .withPropertyValues("agent.tools.timeout=5m")
                .run(context -> {
                    ToolRegistry tools = tools(context);
                    String id = timed("Store 256 MB", () -> tools.call("report", range(0, lines), ALICE))
                            .artifactId()
                            .orElseThrow();
                    String read = "{\"id\":\"" + id + "\",\"offset\":" + (256 << 20) + "}";
                    String search = "{\"id\":\"" + id + "\",\"pattern\":\"" + last.substring(0, 15) + "\"}";

                    assertThat(content(timed("Read its last page", () -> tools.call("read_artifact", read, ALICE))))
                            .contains("]\n" + last);
                    assertThat(content(timed("Search all of it", () -> tools.call("search_artifact", search, ALICE))))
                            .contains(lines + ":" + last);
                    context.getBean(JdbcStores.class).artifacts().sweep(Instant.EPOCH, 0);
                    assertThat(database.count("agent_tools_artifact_chunk")).isZero();
                });
    }

    @Test
    void sweepOfVeryManyArtifactsFitsTheHeap() {
        JdbcArtifactStore artifacts = (JdbcArtifactStore) database.instance().artifacts();
        int count = Integer.getInteger("load.artifacts", 20_000);
        database.execute("""
                INSERT INTO agent_tools_artifact SELECT md5(n::text), 'ready', 0, md5(''), n, 10, 1
                FROM generate_series(1, %d) n;
                INSERT INTO agent_tools_artifact_chunk SELECT id, 0, '0123456789' FROM agent_tools_artifact
                """.formatted(count));

        timed("Sweep " + count + " artifacts", () -> {
            artifacts.sweep(Instant.ofEpochMilli(count / 2), 1_000);
            return true;
        });

        assertThat(database.count("agent_tools_artifact WHERE created_millis > " + (count - 100)))
                .isEqualTo(100);
        assertThat(database.count("agent_tools_artifact_chunk")).isEqualTo(100);
    }

    @Test
    void everyCallUnderLoadIsServed() {
        database.application(SharedTools.class)
                .withPropertyValues("agent.tools.overrides.quote.rate-limit=1000000/1h")
                .run(context -> {
                    ToolRegistry tools = tools(context);
                    ToolApprovals approvals = context.getBean(ToolApprovals.class);
                    rate(
                            "Rate-limited calls, 1,000 owners",
                            n -> content(tools.call("quote", "{}", user("u" + n % 1_000))));
                    rate("Rate-limited calls, one owner", n -> content(tools.call("quote", "{}", ALICE)));
                    rate("Calls asked, approved and run", n -> {
                        ToolExecutionContext owner = user("u" + n % 1_000);
                        ToolResult asked = tools.call("refund", order(n), owner);
                        failure(asked, CONFIRMATION_REQUIRED);
                        approvals.approve(JsonMapper.shared()
                                .readTree(asked.content())
                                .required("approval_id")
                                .stringValue());
                        content(tools.call("refund", order(n), owner));
                    });
                    rate(
                            "Calls with an artifact of 32 KB",
                            n -> assertThat(tools.call("report", range(n, 512), ALICE)
                                            .artifactId())
                                    .isPresent());
                });
    }

    private static void rate(String load, IntConsumer call) throws Exception {
        callsPerSecond(PHASE.dividedBy(2), call);
        System.out.printf("%-36s %6.0f a second%n", load, callsPerSecond(PHASE, call));
    }

    private static double callsPerSecond(Duration time, IntConsumer call) throws Exception {
        AtomicInteger calls = new AtomicInteger();
        long start = System.nanoTime();
        Together.run(16, () -> {
            while (System.nanoTime() - start < time.toNanos()) {
                call.accept(calls.getAndIncrement());
            }
            return true;
        });
        return calls.get() * 1e9 / (System.nanoTime() - start);
    }

    private static <T> T timed(String step, Supplier<T> call) {
        long start = System.nanoTime();
        T result = call.get();
        System.out.printf("%-36s %6.2f s%n", step, (System.nanoTime() - start) / 1e9);
        return result;
    }
}
