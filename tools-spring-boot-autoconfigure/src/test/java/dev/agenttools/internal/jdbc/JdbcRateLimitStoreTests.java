package dev.agenttools.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.internal.ratelimit.RateLimit;
import dev.agenttools.internal.ratelimit.RateLimitStore;
import dev.agenttools.internal.ratelimit.RateLimitStoreContract;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JdbcRateLimitStoreTests extends RateLimitStoreContract {

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    @Override
    protected RateLimitStore store() {
        return database.instance().rateLimits();
    }

    @Override
    protected void advance(Duration time) {
        database.jdbc()
                .sql(
                        "UPDATE agent_tools_rate_limit SET full_micros = full_micros - :by, asked_micros = asked_micros - :by")
                .param("by", time.toNanos() / 1_000)
                .update();
    }

    @Test
    void sweepRemovesTheFullBucketsAlone() {
        RateLimit daily = new RateLimit(1, Duration.ofDays(1));
        store().take(ALICE, daily);
        database.execute("INSERT INTO agent_tools_rate_limit SELECT CAST(n AS VARCHAR), 1, 1, 0 FROM "
                + (TestDatabase.PORT != null ? "generate_series" : "SYSTEM_RANGE") + "(1, 20000) AS numbers (n)");

        database.instance().sweep();

        assertThat(database.count("agent_tools_rate_limit")).isOne();
        assertThat(store().take(ALICE, daily)).isPositive();
    }

    @Test
    void limitThatWasRaisedDoesNotWaitOutTheOldPeriod() {
        store().take(ALICE, new RateLimit(1, Duration.ofDays(366)));

        assertThat(store().take(ALICE, TEN)).isEqualTo(TEN.interval());
        advance(TEN.interval());
        assertThat(store().take(ALICE, TEN)).isZero();
    }

    @Test
    void statementWithAnOlderReadingOfTheClockStillGetsTheLastPermit() {
        RateLimit two = new RateLimit(2, Duration.ofDays(1));
        store().take(ALICE, two);
        advance(Duration.ofMinutes(-1));

        assertThat(store().take(ALICE, two)).isZero();
        assertThat(store().take(ALICE, two)).isPositive();
    }
}
