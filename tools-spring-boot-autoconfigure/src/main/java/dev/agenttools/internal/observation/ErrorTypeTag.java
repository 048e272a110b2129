package dev.agenttools.internal.observation;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.config.MeterFilter;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Gives the timers of successful calls an empty {@code error.type}. OpenTelemetry wants none on a success, but Prometheus
 * drops a meter whose tag keys differ from others of its name. To Prometheus, an empty label is an absent one.
 */
public final class ErrorTypeTag implements BeanPostProcessor {

    private static final MeterFilter FILTER = new MeterFilter() {
        @Override
        public Meter.Id map(Meter.Id id) {
            return id.getName().equals(CallObserver.NAME) && id.getTag(CallObserver.ERROR_TYPE) == null
                    ? id.withTag(Tag.of(CallObserver.ERROR_TYPE, ""))
                    : id;
        }
    };

    /** A filter bean would be applied only where Spring Boot's metrics module is present. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof MeterRegistry registry) {
            registry.config().meterFilter(FILTER);
        }
        return bean;
    }
}
