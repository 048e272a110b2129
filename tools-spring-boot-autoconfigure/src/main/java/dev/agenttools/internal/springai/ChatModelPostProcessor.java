package dev.agenttools.internal.springai;

import dev.agenttools.internal.support.BeanProxies;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Has each model that is a bean refuse Spring AI's own callbacks for adopted tools, which a client that is no bean
 * makes of {@code tools(bean)}. An auto-configured model that cannot be proxied refuses them through its
 * {@link BatchingManager}.
 */
public record ChatModelPostProcessor(AdoptedBeans adopted) implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!adopted.adopts() || !(bean instanceof ChatModel)) {
            return bean;
        }
        boolean subclassable = BeanProxies.isSubclassable(bean.getClass());
        if (!subclassable && !BeanProxies.isDeclaredByInterface(adopted.beans(), name)) {
            return bean;
        }
        ProxyFactory factory = new ProxyFactory(bean);
        factory.setProxyTargetClass(subclassable);
        factory.addAdvice((MethodInterceptor) this::refuseBypass);
        return factory.getProxy(bean.getClass().getClassLoader());
    }

    private @Nullable Object refuseBypass(MethodInvocation invocation) throws Throwable {
        if (invocation.getArguments().length > 0
                && invocation.getArguments()[0] instanceof Prompt prompt
                && prompt.getOptions() instanceof ToolCallingChatOptions options
                && options.getToolCallbacks() != null) {
            adopted.refuseBypass(options.getToolCallbacks());
        }
        return invocation.proceed();
    }
}
