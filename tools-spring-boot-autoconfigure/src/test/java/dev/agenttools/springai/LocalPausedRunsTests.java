package dev.agenttools.springai;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.internal.springai.LocalPausedRunStore;
import dev.agenttools.internal.springai.PausedRunStore;
import dev.agenttools.support.Fixtures;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class LocalPausedRunsTests extends PausedRunsContract {

    @Override
    protected ApplicationContextRunner application() {
        return Fixtures.runner();
    }

    @Override
    protected void onInstances(ApplicationContextRunner runner, Instances test) {
        runner.run(only -> test.test(only.getSourceApplicationContext(), only.getSourceApplicationContext()));
    }

    @Test
    void theOldestRunsGoWhenTheirShareOfTheHeapIsFull() {
        PausedRunStore store = new LocalPausedRunStore(clock, 250);
        List<String> keys = List.of("a", "b", "c");

        keys.forEach(key -> store.add(key, new byte[100], Instant.MAX));

        assertThat(keys).filteredOn(key -> store.contains(key, clock.instant())).containsExactly("b", "c");
    }
}
