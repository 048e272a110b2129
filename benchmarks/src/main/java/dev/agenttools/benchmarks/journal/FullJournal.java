package dev.agenttools.benchmarks.journal;

import dev.agenttools.JournalQuery;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolJournal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** A journal with many entries from the last three weeks, each with a key and a result. */
final class FullJournal {

    private FullJournal() {}

    static void fill(Postgres database, int entries) {
        JdbcTemplate jdbc = database.jdbc();
        // Building the indexes afterwards takes a fraction of the time.
        List<@Nullable String> indexes = jdbc.queryForList(
                "SELECT indexdef FROM pg_indexes WHERE schemaname = current_schema() AND tablename = 'agent_tools_journal' AND indexdef NOT LIKE '%UNIQUE%'",
                String.class);
        indexes.forEach(index ->
                jdbc.execute("DROP INDEX " + Objects.requireNonNull(index).split(" ", -1)[2]));
        jdbc.execute("ALTER TABLE agent_tools_journal DROP CONSTRAINT agent_tools_journal_write_key_key");
        long span = Duration.ofDays(21).toMillis();
        jdbc.update("""
                INSERT INTO agent_tools_journal (id, at_millis, state, lease_millis, tool_name, call_id, tenant_id, user_id,
                    conversation_id, arguments, outcome, effect, replayed, attempts, write_key, key_scope, owner_digest, fingerprint)
                SELECT (lpad(to_hex(at), 12, '0') || lpad(to_hex(n), 20, '0'))::uuid, at, 'CLOSED', 0, 'tool-' || n % 50, '', '',
                    'user-' || n % 100000, 'old-' || n / 5, '{"orderId":' || n || ',"amount":1}',
                    CASE WHEN n % 100000 = 0 THEN 'timeout_error' ELSE 'success' END, 'DONE', false, 1, md5(n::text)::uuid, 'ONCE', '', ''
                FROM (SELECT n, ? + n * ? / ? AS at FROM generate_series(1::bigint, ?) n) numbered
                """, System.currentTimeMillis() - span, span, entries, entries);
        jdbc.execute("INSERT INTO agent_tools_journal_result SELECT id, 'Refunded' FROM agent_tools_journal");
        jdbc.execute("ALTER TABLE agent_tools_journal ADD UNIQUE (write_key)");
        indexes.forEach(index -> jdbc.execute(Objects.requireNonNull(index)));
        jdbc.execute("VACUUM ANALYZE agent_tools_journal, agent_tools_journal_result");
        jdbc.execute("CHECKPOINT");
        System.out.println("The journal is full");
    }

    static void reportQueries(ToolJournal journal) {
        JournalQuery all = JournalQuery.all();
        Map<String, JournalQuery> queries = new LinkedHashMap<>();
        queries.put("newest", all);
        queries.put(
                "owner",
                all.ownedBy(ToolExecutionContext.builder().userId("user-777").build()));
        queries.put("conversation", all.withConversationId("old-7"));
        queries.put("tool", all.withToolName("tool-7"));
        queries.put("rare outcome", all.withOutcome("timeout_error"));
        queries.put("ten days ago", all.withUntil(Instant.now().minus(Duration.ofDays(10))));
        queries.put("unresolved", JournalQuery.unresolved());
        System.out.printf("%nA page of the full journal: entries, and the median of nine times%n");
        queries.forEach((name, query) -> {
            double[] millis = new double[9];
            int found = 0;
            for (int i = 0; i < millis.length; i++) {
                long start = System.nanoTime();
                found = journal.find(query).entries().size();
                millis[i] = (System.nanoTime() - start) / 1e6;
            }
            Arrays.sort(millis);
            System.out.printf("%-14s %4d %7.1f ms%n", name, found, millis[millis.length / 2]);
        });
    }
}
