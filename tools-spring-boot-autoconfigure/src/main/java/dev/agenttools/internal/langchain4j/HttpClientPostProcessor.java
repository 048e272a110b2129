package dev.agenttools.internal.langchain4j;

import dev.agenttools.internal.support.BeanProxies;
import dev.langchain4j.http.client.HttpClientBuilder;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Taps the HTTP clients that are built from a bean, as those of LangChain4j's own starters are. */
public record HttpClientPostProcessor(ConfigurableListableBeanFactory beans) implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof HttpClientBuilder builder && BeanProxies.isDeclaredByInterface(beans, name)
                ? TappedHttpClients.tap(builder)
                : bean;
    }
}
