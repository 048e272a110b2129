package dev.agenttools.internal.observation;

import java.util.function.Consumer;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.context.support.AbstractApplicationContext;

/**
 * Spring's multicaster, except that a listener which fails on one of this library's events does not keep the event from
 * the listeners after it. Other events are delivered as ever.
 */
public final class IsolatingMulticaster extends SimpleApplicationEventMulticaster {

    private IsolatingMulticaster(BeanFactory beans) {
        super(beans);
    }

    /** Takes the place of the multicaster that the context would create. One of the application's own stays. */
    public static void install(ConfigurableListableBeanFactory beans) {
        String name = AbstractApplicationContext.APPLICATION_EVENT_MULTICASTER_BEAN_NAME;
        if (!beans.containsLocalBean(name)) {
            beans.registerSingleton(name, new IsolatingMulticaster(beans));
        }
    }

    @Override
    protected void invokeListener(ApplicationListener<?> listener, ApplicationEvent event) {
        try {
            super.invokeListener(listener, event);
        } catch (RuntimeException | Error failure) {
            if (!(event instanceof IsolatedEvent<?> isolated)) {
                throw failure;
            }
            isolated.onFailure.accept(failure);
        }
    }

    /** The envelope of one of this library's events. */
    @SuppressWarnings("serial")
    static final class IsolatedEvent<T> extends PayloadApplicationEvent<T> {

        private final transient Consumer<Throwable> onFailure;

        IsolatedEvent(Object source, T payload, Consumer<Throwable> onFailure) {
            super(source, payload);
            this.onFailure = onFailure;
        }
    }
}
