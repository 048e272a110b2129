package dev.agenttools.internal.ratelimit;

import static dev.agenttools.ToolErrorCode.RATE_LIMITED;
import static dev.agenttools.ToolErrorCode.UNAVAILABLE;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.mistake;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolset;
import dev.agenttools.support.ManualClock;
import dev.agenttools.support.Race;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class RateLimitTests {

    private static final ToolExecutionContext ALICE = user("alice");

    private final ManualClock clock = new ManualClock();

    @Test
    void hundredRacingCallsOnALimitOfTenRunTen() {
        limitedTo("10/1m").run(context -> {
            assertThat(Race.of(100, i -> tools(context).call("ping", "", ALICE)))
                    .filteredOn(result -> !result.isError())
                    .hasSize(10);
            clock.advance(Duration.ofMillis(1_500));
            ToolResult refused = tools(context).call("ping", "", ALICE);
            failure(refused, RATE_LIMITED);
            assertThat(refused.content()).endsWith("\"retry_after_seconds\":5}");
            clock.advance(Duration.ofSeconds(5));
            content(tools(context).call("ping", "", ALICE));
        });
    }

    @Test
    void eachToolUserAndTenantHasItsOwnLimitAndNobodyShareOne() {
        limitedTo("1/1m").run(context -> {
            ToolExecutionContext north = ALICE.toBuilder().tenantId("north").build();
            ToolExecutionContext south = ALICE.toBuilder().tenantId("south").build();
            for (ToolExecutionContext caller : new ToolExecutionContext[] {ALICE, user("bob"), north, south}) {
                content(tools(context).call("ping", "", caller));
                content(tools(context).call("flaky", "", caller));
                failure(tools(context).call("ping", "", caller), RATE_LIMITED);
            }
            content(tools(context).call("ping", ""));
            assertThatExceptionOfType(ToolException.class)
                    .isThrownBy(context.getBean(Weather.class)::ping)
                    .satisfies(ex -> assertThat(ex.error().code()).isEqualTo(RATE_LIMITED));
        });
    }

    @Test
    void retriesAndCacheHitsCostNoPermit() {
        limitedTo("1/1m").run(context -> {
            assertThat(tools(context).call("flaky", "", ALICE).attempts()).isEqualTo(3);
            content(tools(context).call("flaky", "", ALICE));
        });
    }

    @Test
    void noneLiftsTheToolsetsLimit() {
        limitedTo("1/1m")
                .withPropertyValues("agent.tools.overrides.ping.rate-limit=None")
                .run(context -> {
                    content(tools(context).call("ping", ""));
                    content(tools(context).call("ping", ""));
                });
    }

    @Test
    void storeThatIsDownMakesTheCallUnavailable() {
        limitedTo("1/1m")
                .withBean(RateLimitStore.class, () -> (key, limit) -> {
                    throw new IllegalStateException("down");
                })
                .run(context -> {
                    ToolResult result = tools(context).call("ping", "");
                    failure(result, UNAVAILABLE);
                    assertThat(result.attempts()).isZero();
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"10/1m", "10/min", " 10 / M ", "10 per minute", "10 calls per 60s", "10/60", "10/PT1M"})
    void spellingsMeanTheSame(String text) {
        assertThat(RateLimit.read(text, "here")).isEqualTo(new RateLimit(10, Duration.ofMinutes(1)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"10", "0/1m", "10/0s", "10/none", "10/month", "1.5/s"})
    void badLimitStopsStartUpEvenForAToolThatComesLater(String text) {
        runner().withPropertyValues(
                        "agent.tools.overrides.later.optional=true", "agent.tools.overrides.later.rate-limit=" + text)
                .run(context -> assertThat(mistake(context))
                        .startsWith("agent.tools.overrides.later.rate-limit: '" + text + "' is not a rate limit."));
    }

    private ApplicationContextRunner limitedTo(String limit) {
        return runner(Weather.class)
                .withBean(Clock.class, () -> clock)
                .withPropertyValues("agent.tools.toolsets.weather.rate-limit=" + limit);
    }

    @Toolset(name = "weather")
    static class Weather {
        private final AtomicInteger tries = new AtomicInteger();

        @AgentTool(description = "Ping")
        public String ping() {
            return "pong";
        }

        @AgentTool(description = "Works the third time", readOnly = true, cacheTtl = "1m")
        public String flaky() throws IOException {
            if (tries.incrementAndGet() < 3) {
                throw new IOException("reset");
            }
            return "sunny";
        }
    }
}
