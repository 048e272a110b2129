package dev.agenttools.internal.springai;

import dev.agenttools.internal.support.BeanProxies;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Puts a {@link ChatModelInterceptor} around each model bean for which a proxy can stand in. */
public record ChatModelPostProcessor(ConfigurableListableBeanFactory beans) implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // An application's own model is most often a test double, whose fields or class a test uses.
        if (!(bean instanceof ChatModel) || !bean.getClass().getName().startsWith("org.springframework.ai.")) {
            return bean;
        }
        boolean subclassable = BeanProxies.isSubclassable(bean.getClass());
        if (!subclassable && !BeanProxies.isDeclaredByInterface(beans, name)) {
            return bean;
        }
        ProxyFactory factory = new ProxyFactory(bean);
        factory.setProxyTargetClass(subclassable);
        factory.addAdvice(new ChatModelInterceptor());
        return factory.getProxy(bean.getClass().getClassLoader());
    }
}
