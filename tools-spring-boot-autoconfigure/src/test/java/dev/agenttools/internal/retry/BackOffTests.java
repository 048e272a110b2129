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
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** How long a call pauses between attempts, and when it does not pause at all. */
class BackOffTests {

    @Test
    void pauseGrowsByTheMultiplierUpToTheLongest() {
        RetrySchedule schedule =
                new RetrySchedule(new ToolConfig.Retry(9, Duration.ofMillis(10), 10, Duration.ofSeconds(10)));
        assertThat(schedule.nextDelayMillis()).isBetween(10L, 100L);
        assertThat(schedule.nextDelayMillis()).isBetween(100L, 1_000L);
        assertThat(schedule.nextDelayMillis()).isBetween(1_000L, 10_000L);
        assertThat(schedule.nextDelayMillis()).isEqualTo(10_000);
        assertThat(schedule.nextDelayMillis()).isEqualTo(10_000);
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
