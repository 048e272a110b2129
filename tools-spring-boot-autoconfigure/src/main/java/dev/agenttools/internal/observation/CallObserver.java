package dev.agenttools.internal.observation;

import dev.agenttools.ToolCallEvent;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.engine.FailureLog;
import dev.agenttools.internal.engine.Tool;
import io.micrometer.common.KeyValue;
import io.micrometer.common.KeyValues;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.time.Clock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.core.ResolvableType;

/**
 * Makes calls visible: one observation each, by OpenTelemetry's {@code execute_tool} convention, then counters, the
 * tool's statistics and an application event. None of them gets an argument or a result, or can change the result.
 */
public final class CallObserver {

    private static final String NAME = "gen_ai.execute_tool";
    private static final String TOOL_NAME = "gen_ai.tool.name";
    private static final String OUTCOME = "outcome";
    private static final String ERROR_TYPE = "error.type";
    private static final String HANDLER_FAILED = "An observation handler failed";
    private static final KeyValue OPERATION = KeyValue.of("gen_ai.operation.name", "execute_tool");
    private static final KeyValue TYPE = KeyValue.of("gen_ai.tool.type", "function");
    private static final KeyValues SUCCESS = KeyValues.of(ERROR_TYPE, KeyValue.NONE_VALUE, OUTCOME, "success");

    private final Supplier<ObservationRegistry> observations;
    private final Supplier<@Nullable MeterRegistry> meters;
    private final ApplicationEventPublisher events;
    private final Supplier<Clock> clock;
    private final FailureLog log;

    /** The suppliers are first asked at the first call, so that the registry can be injected anywhere. */
    public CallObserver(
            Supplier<ObservationRegistry> observations,
            Supplier<@Nullable MeterRegistry> meters,
            ApplicationEventPublisher events,
            Supplier<Clock> clock,
            FailureLog log) {
        this.observations = observations;
        this.meters = meters;
        this.events = events;
        this.clock = clock;
        this.log = log;
    }

    public Observation start(Tool tool, String callId) {
        try {
            String name = tool.definition().name();
            Observation observation = Observation.createNotStarted(
                    NAME,
                    () -> new SortedTagsContext(KeyValues.of(OPERATION, KeyValue.of(TOOL_NAME, name), TYPE)),
                    observations.get());
            if (observation.isNoop()) {
                return observation;
            }
            observation.contextualName("execute_tool " + name);
            if (!callId.isEmpty()) {
                observation.highCardinalityKeyValue("gen_ai.tool.call.id", callId);
            }
            return observation.start();
        } catch (RuntimeException ex) {
            log.warn(HANDLER_FAILED, ex);
            return Observation.NOOP;
        }
    }

    public <T> T inScope(Observation observation, Supplier<T> action) {
        if (observation.isNoop()) {
            return action.get();
        }
        Observation.Scope scope = Observation.Scope.NOOP;
        try {
            scope = observation.openScope();
        } catch (RuntimeException ex) {
            log.warn(HANDLER_FAILED, ex);
        }
        try {
            return action.get();
        } finally {
            try {
                scope.close();
            } catch (RuntimeException ex) {
                log.warn(HANDLER_FAILED, ex);
            }
        }
    }

    public void stop(Observation observation, Tool tool, ToolCallEvent call) {
        try {
            tool.stats().record(call, clock.get().instant());
            count("agent.tools.retries", tool, call.attempts() - 1);
            count("agent.tools.cache.hits", tool, call.cached() ? 1 : 0);
            if (!observation.isNoop()) {
                ToolErrorCode code = call.error().orElse(null);
                if (code != null) {
                    // Only the code: a message can quote arguments, and a cause can hold anything.
                    observation.error(new ToolException(new ToolError(code, code.text())));
                }
                observation
                        .getContext()
                        .addLowCardinalityKeyValues(
                                code == null
                                        ? SUCCESS
                                        : KeyValues.of(ERROR_TYPE, code.text(), OUTCOME, call.outcome()));
                observation.stop();
            }
        } catch (RuntimeException ex) {
            log.warn(HANDLER_FAILED, ex);
        }
        publish(new CallEnded(events, call));
    }

    /** Publishes an event. A listener's failure is logged and goes no further. */
    public void publish(Object event) {
        try {
            events.publishEvent(event);
        } catch (Throwable ex) {
            Object payload = event instanceof CallEnded ended ? ended.getPayload() : event;
            log.warn("A listener of " + payload.getClass().getSimpleName() + " failed", ex);
        }
    }

    private void count(String counter, Tool tool, int amount) {
        MeterRegistry registry = amount > 0 ? meters.get() : null;
        if (registry != null) {
            registry.counter(counter, TOOL_NAME, tool.definition().name()).increment(amount);
        }
    }

    /** The envelope that Spring would make, except that its type is not worked out anew for every call. */
    @SuppressWarnings("serial")
    private static final class CallEnded extends PayloadApplicationEvent<ToolCallEvent> {

        private static final ResolvableType PAYLOAD = ResolvableType.forClass(ToolCallEvent.class);
        private static final ResolvableType TYPE =
                ResolvableType.forClassWithGenerics(PayloadApplicationEvent.class, PAYLOAD);

        CallEnded(Object source, ToolCallEvent call) {
            super(source, call, PAYLOAD);
        }

        @Override
        public ResolvableType getResolvableType() {
            return TYPE;
        }
    }
}
