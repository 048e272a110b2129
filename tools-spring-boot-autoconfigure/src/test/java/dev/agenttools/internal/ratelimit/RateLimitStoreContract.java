package dev.agenttools.internal.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.internal.support.Keys;
import dev.agenttools.support.Race;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every {@link RateLimitStore} promises. The periods are long, so that the store's clock may run meanwhile. */
public abstract class RateLimitStoreContract {

    protected static final RateLimit TEN = new RateLimit(10, Duration.ofHours(10));
    protected static final String ALICE = Keys.of("alice");

    /** Returns a store on this test's storage, which starts empty. Each call is like another instance. */
    protected abstract RateLimitStore store();

    /** Lets time pass for the storage: moves its clock on, or all that it has stored back. */
    protected abstract void advance(Duration time);

    @Test
    protected void burstGetsAllPermitsAndThenTheTimeUntilTheNext() {
        assertThat(admitted(15)).isEqualTo(10);
        assertThat(store().take(ALICE, TEN)).isBetween(Duration.ofMinutes(59), Duration.ofHours(1));
    }

    @Test
    protected void refusalsCostNothingAndTheWaitIsLongEnough() {
        admitted(30);
        advance(Duration.ofMinutes(30));
        Duration wait = store().take(ALICE, TEN);
        assertThat(wait).isBetween(Duration.ofMinutes(29), Duration.ofMinutes(30));
        advance(wait);
        assertThat(admitted(5)).isOne();
    }

    @Test
    protected void permitsComeBackEvenlyAndAreNotSavedUp() {
        admitted(10);
        advance(Duration.ofHours(3));
        assertThat(admitted(15)).isEqualTo(3);
        advance(Duration.ofDays(30));
        assertThat(admitted(25)).isEqualTo(10);
    }

    @Test
    protected void endOfAPeriodGivesNoSecondBurst() {
        admitted(1);
        advance(TEN.period().minusMinutes(5));
        int before = admitted(20);
        advance(Duration.ofMinutes(10));
        assertThat(before + admitted(20)).isEqualTo(10);
    }

    @Test
    protected void periodThatThePermitsDoNotDivideStillRefillsThemAll() {
        RateLimit seven = new RateLimit(7, Duration.ofHours(10));
        assertThat(admitted(seven, 10)).isEqualTo(7);
        advance(seven.period());
        assertThat(admitted(seven, 10)).isEqualTo(7);
    }

    @Test
    protected void limitOfOneWaitsTheWholePeriod() {
        RateLimit one = new RateLimit(1, Duration.ofDays(366));
        assertThat(admitted(one, 3)).isOne();
        assertThat(store().take(ALICE, one)).isBetween(one.period().minusMinutes(1), one.period());
    }

    @Test
    protected void otherKeysNeitherShareNorResetALimit() {
        admitted(10);
        RateLimitStore store = store();
        assertThat(IntStream.range(0, 300).mapToObj(i -> store.take(Keys.of("user" + i), TEN)))
                .containsOnly(Duration.ZERO);
        assertThat(admitted(1)).isZero();
    }

    @Test
    protected void hundredRacingCallsOnTwoInstancesGetTenPermits() throws Exception {
        List<RateLimitStore> stores = List.of(store(), store());
        assertThat(Race.of(100, i -> stores.get(i % 2).take(ALICE, TEN)))
                .noneMatch(Duration::isNegative)
                .filteredOn(Duration::isZero)
                .hasSize(10);
    }

    private int admitted(int calls) {
        return admitted(TEN, calls);
    }

    private int admitted(RateLimit limit, int calls) {
        RateLimitStore store = store();
        return (int) IntStream.range(0, calls)
                .filter(i -> store.take(ALICE, limit).isZero())
                .count();
    }
}
