package dev.agenttools.internal.jdbc;

import dev.agenttools.internal.ratelimit.RateLimit;
import dev.agenttools.internal.ratelimit.RateLimitStore;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** Takes a permit in one statement, on the database's clock. */
final class JdbcRateLimitStore implements RateLimitStore {

    /** A statement that waited for the row has an older reading of the clock, and could be refused the last permit. */
    private static final String NOW = "GREATEST(b.asked_micros, excluded.asked_micros)";

    /** How far the bucket is from full. It is at most empty, also if a stricter limit applied before a restart. */
    private static final String DEBT = "LEAST(GREATEST(b.full_micros - " + NOW + ", 0), :whenEmpty)";

    private static final String UPDATE = """
            UPDATE SET asked_micros = {now},
                wait_micros = GREATEST({debt} - :tolerance, 0),
                full_micros = {now} + CASE WHEN {debt} > :tolerance THEN {debt} ELSE {debt} + :interval END
            """.replace("{now}", NOW).replace("{debt}", DEBT);

    private static final String TAKE_POSTGRESQL =
            """
            INSERT INTO agent_tools_rate_limit AS b (bucket, full_micros, asked_micros, wait_micros)
            VALUES (:bucket, {clock} + :interval, {clock}, 0)
            ON CONFLICT (bucket) DO {update} RETURNING wait_micros
            """.replace("{clock}", Dialect.NOW_MICROS).replace("{update}", UPDATE);

    private static final String TAKE_H2 =
            """
            SELECT wait_micros FROM FINAL TABLE (
                MERGE INTO agent_tools_rate_limit b USING (VALUES ({clock})) excluded (asked_micros)
                ON b.bucket = :bucket
                WHEN MATCHED THEN {update}
                WHEN NOT MATCHED THEN INSERT (bucket, full_micros, asked_micros, wait_micros)
                    VALUES (:bucket, excluded.asked_micros + :interval, excluded.asked_micros, 0))
            """.replace("{clock}", Dialect.NOW_MICROS).replace("{update}", UPDATE);

    private final Database database;

    JdbcRateLimitStore(Database database) {
        this.database = database;
    }

    @Override
    public Duration take(String key, RateLimit limit) {
        long interval = TimeUnit.MICROSECONDS.convert(limit.interval());
        long tolerance = TimeUnit.MICROSECONDS.convert(limit.tolerance());
        long wait = database.run(tx -> tx.sql(tx.dialect() == Dialect.POSTGRESQL ? TAKE_POSTGRESQL : TAKE_H2)
                .param("bucket", key)
                .param("interval", interval)
                .param("tolerance", tolerance)
                .param("whenEmpty", tolerance + interval)
                .query(Long.class)
                .single());
        return Duration.of(wait, ChronoUnit.MICROS);
    }

    /** Removes the buckets that are full. */
    void sweep() {
        long now = database.run(
                tx -> tx.sql("SELECT " + Dialect.NOW_MICROS).query(Long.class).single());
        database.drain(tx -> {
            tx.lockSweep();
            return tx.deleteUpTo("agent_tools_rate_limit", "bucket", "full_micros", now);
        });
    }
}
