package dev.agenttools.internal.retry;

import static dev.agenttools.ToolErrorCode.TIMEOUT_ERROR;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.retry.backoff.BackOffContext;
import org.springframework.retry.backoff.BackOffPolicy;

/** How long a call pauses between attempts, and when it does not pause at all. */
class BackOffTests {

    @Test
    void pauseGrowsByTheMultiplierUpToTheLongest() {
        List<Long> pauses = new ArrayList<>();
        BackOffPolicy policy = RetryGuard.backOff(
                        new ToolConfig.Retry(9, Duration.ofMillis(10), 10, Duration.ofSeconds(10)))
                .withSleeper(pauses::add);
        BackOffContext progress = policy.start(null);

        IntStream.range(0, 5).forEach(i -> policy.backOff(progress));

        assertThat(pauses.get(0)).isBetween(10L, 100L);
        assertThat(pauses.get(1)).isBetween(100L, 1_000L);
        assertThat(pauses.get(2)).isBetween(1_000L, 10_000L);
        assertThat(pauses.subList(3, 5)).containsOnly(10_000L);
    }

    @Test
    void callThatTimedOutInTheQueueDoesNotQueueAgain() {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        runner().withPropertyValues(
                        "agent.tools.max-concurrent=1",
                        "agent.tools.retry.initial-delay=1h",
                        "agent.tools.retry.max-delay=1h")
                .run(context -> {
                    tools(context)
                            .register(ToolDefinition.builder("read")
                                    .description("Read")
                                    .readOnly(true)
                                    .handler((arguments, caller) -> {
                                        started.countDown();
                                        awaitIgnoringInterrupts(release);
                                        return "done";
                                    })
                                    .build());
                    ToolCall read = new ToolCall("", "read", "");
                    tools(context).callAsync(read, NOBODY);
                    await(started);
                    ToolExecutionContext brief = ToolExecutionContext.builder()
                            .defaultTimeout(Duration.ofMillis(20))
                            .build();
                    try {
                        // A second attempt would come after the pause of an hour.
                        ToolResult queued =
                                tools(context).callAsync(read, brief).get(20, TimeUnit.SECONDS);
                        assertThat(failure(queued, TIMEOUT_ERROR)).contains("before it could start");
                    } finally {
                        release.countDown();
                    }
                });
    }
}
