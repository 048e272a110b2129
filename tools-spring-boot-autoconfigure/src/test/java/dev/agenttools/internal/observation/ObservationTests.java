package dev.agenttools.internal.observation;

import static dev.agenttools.ToolErrorCode.TIMEOUT_ERROR;
import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolRegistry;
import io.micrometer.common.KeyValue;
import io.micrometer.common.KeyValues;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ObservationTests {

    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final ObservationRegistry observations = ObservationRegistry.create();
    private final List<Observation.Context> stopped = new CopyOnWriteArrayList<>();
    private final ApplicationContextRunner metered = runner(Tools.class).withBean(MeterRegistry.class, () -> meters);
    private final ApplicationContextRunner traced =
            runner(Tools.class).withBean(ObservationRegistry.class, () -> observations);

    @BeforeEach
    void recordObservations() {
        observations.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }

            @Override
            public void onStop(Observation.Context context) {
                stopped.add(context);
            }
        });
    }

    @Test
    void callIsOneObservationByTheConventionWithoutArgumentsOrResult() {
        traced.run(context -> {
            content(tools(context)
                    .callAsync(new ToolCall("call_1", "flaky", "{\"text\":\"private\"}"), user("u1"))
                    .get());
            assertThat(stopped).singleElement().satisfies(observation -> {
                assertThat(observation.getContextualName()).isEqualTo("execute_tool flaky");
                assertThat(observation.getAllKeyValues().stream().map(pair -> pair.getKey() + "=" + pair.getValue()))
                        .containsExactlyInAnyOrder(
                                "gen_ai.operation.name=execute_tool",
                                "gen_ai.tool.name=flaky",
                                "gen_ai.tool.type=function",
                                "gen_ai.tool.call.id=call_1",
                                "outcome=success");
            });
        });
    }

    @Test
    void filterCanAddReplaceAndRemoveTags() {
        observations
                .observationConfig()
                .observationFilter(observation -> observation
                        .addLowCardinalityKeyValue(KeyValue.of("region", "north"))
                        .addLowCardinalityKeyValues(KeyValues.of("gen_ai.tool.name", "any"))
                        .removeLowCardinalityKeyValues("gen_ai.operation.name", "gen_ai.tool.type", "error.type"));
        traced.run(context -> {
            content(tools(context).call("flaky", "{\"text\":\"private\"}"));
            assertThat(stopped).singleElement().satisfies(observation -> {
                assertThat(observation.getAllKeyValues())
                        .containsExactlyElementsOf(
                                KeyValues.of("gen_ai.tool.name", "any", "outcome", "success", "region", "north"));
                assertThat(observation.getLowCardinalityKeyValue("region")).isEqualTo(KeyValue.of("region", "north"));
            });
        });
    }

    @Test
    void traceRunsFromTheCallerThroughTheToolToWhatItCalls() {
        traced.run(context -> {
            Observation.createNotStarted("request", observations).observe(context.getBean(Tools.class)::outer);
            assertThat(stopped)
                    .extracting(Observation.Context::getContextualName)
                    .containsExactly("execute_tool flaky", "execute_tool outer", null);
            assertThat(stopped.get(0).getParentObservation().getContextView()).isSameAs(stopped.get(1));
            assertThat(stopped.get(1).getParentObservation().getContextView()).isSameAs(stopped.get(2));
            assertThat(observations.getCurrentObservation()).isNull();
        });
    }

    @Test
    void timersOfSuccessAndFailureHaveTheSameTagKeysAsPrometheusNeeds() {
        metered.run(context -> {
            content(tools(context).call("flaky", "{\"text\":\"a\"}"));
            tools(context).call("flaky", "");
            assertThat(meters.get("gen_ai.execute_tool.duration").timers())
                    .extracting(timer -> timer.getId().getTag("error.type"))
                    .containsExactlyInAnyOrder("", "invalid_arguments");
        });
    }

    @Test
    void unknownNameNeverBecomesATag() {
        metered.run(context -> {
            IntStream.range(0, 3).forEach(i -> tools(context).call("invented" + i, ""));
            assertThat(meters.get("gen_ai.execute_tool.duration")
                            .tags("gen_ai.tool.name", "unknown", "error.type", "unknown_tool")
                            .timer()
                            .count())
                    .isEqualTo(3);
            assertThat(meters.getMeters().stream().map(meter -> meter.getId().toString()))
                    .noneMatch(id -> id.contains("invented"));
        });
    }

    @Test
    void retriesAndAttemptsThatRunOnAreCounted() {
        metered.run(context -> {
            tools(context).call("flaky", "{\"text\":\"a\"}");
            assertThat(meters.get("agent.tools.retries")
                            .tag("gen_ai.tool.name", "flaky")
                            .counter()
                            .count())
                    .isOne();

            failure(tools(context).call("stuck", ""), TIMEOUT_ERROR);
            assertThat(meters.get("agent.tools.abandoned").gauge().value()).isOne();
            context.getBean(Tools.class).release();
            Awaitility.await()
                    .until(() -> meters.get("agent.tools.abandoned").gauge().value() == 0);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"start", "open", "close", "stop"})
    void failingHandlerChangesNoResult(String step) {
        observations.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }

            @Override
            public void onStart(Observation.Context context) {
                failAt("start");
            }

            @Override
            public void onScopeOpened(Observation.Context context) {
                failAt("open");
            }

            @Override
            public void onScopeClosed(Observation.Context context) {
                failAt("close");
            }

            @Override
            public void onStop(Observation.Context context) {
                failAt("stop");
            }

            private void failAt(String now) {
                if (now.equals(step)) {
                    throw new IllegalStateException();
                }
            }
        });
        traced.withPropertyValues("agent.tools.timeout-mode=interrupt").run(context -> {
            assertThat(content(tools(context).call("flaky", "{\"text\":\"a\"}")))
                    .isEqualTo("a");
            observations.setCurrentObservationScope(null);
        });
    }

    static class Tools {
        private final AtomicBoolean failed = new AtomicBoolean();
        private final CountDownLatch release = new CountDownLatch(1);
        private final ToolRegistry registry;

        Tools(ToolRegistry registry) {
            this.registry = registry;
        }

        void release() {
            release.countDown();
        }

        @AgentTool(description = "d", readOnly = true)
        public String flaky(String text) throws IOException {
            if (!failed.getAndSet(true)) {
                throw new IOException(text);
            }
            return text;
        }

        @AgentTool(description = "d")
        public void outer() {
            registry.call("flaky", "{\"text\":\"a\"}");
        }

        @AgentTool(description = "d", timeout = "200ms")
        public void stuck() {
            awaitIgnoringInterrupts(release);
        }
    }
}
