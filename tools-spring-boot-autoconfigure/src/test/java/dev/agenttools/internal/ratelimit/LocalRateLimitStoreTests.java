package dev.agenttools.internal.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.agenttools.support.ManualClock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LocalRateLimitStoreTests extends RateLimitStoreContract {

    private static final RateLimit ONE = new RateLimit(1, Duration.ofHours(1));

    private final ManualClock clock = new ManualClock();
    private final RateLimitStore store = new LocalRateLimitStore(() -> clock);
    private final SplittableRandom random = new SplittableRandom(5);

    @Override
    protected RateLimitStore store() {
        return store;
    }

    @Override
    protected void advance(Duration time) {
        clock.advance(time);
    }

    @Test
    void millionOwnersAreServedAndMoreAreRefusedWithoutResettingAnyone() {
        store.take(ALICE, ONE);
        assertThat(newOwnersAdmitted(1_000_000)).isEqualTo(1_000_000);
        assertThatIllegalStateException().isThrownBy(() -> newOwnersAdmitted(600_000));
        assertThat(store.take(ALICE, ONE)).isEqualTo(ONE.period());

        advance(ONE.period());
        assertThat(newOwnersAdmitted(200_000)).isEqualTo(200_000);
    }

    private long newOwnersAdmitted(int owners) {
        byte[] key = new byte[32];
        return IntStream.range(0, owners)
                .filter(i -> {
                    random.nextBytes(key);
                    return store.take(HexFormat.of().formatHex(key), ONE).isZero();
                })
                .count();
    }
}
