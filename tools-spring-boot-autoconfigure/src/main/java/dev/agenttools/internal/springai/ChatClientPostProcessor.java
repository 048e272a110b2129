package dev.agenttools.internal.springai;

import java.util.List;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.DefaultChatClient;
import org.springframework.ai.chat.client.DefaultChatClientBuilder;
import org.springframework.ai.chat.client.advisor.ToolCallingAdvisor;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Adds our advisors to each {@link ChatClient} and {@link ChatClient.Builder} that is a bean. */
public final class ChatClientPostProcessor implements BeanPostProcessor {

    private static final List<Class<?>> FLUENT_TYPES =
            List.of(ChatClient.Builder.class, ChatClient.class, ChatClient.ChatClientRequestSpec.class);

    private final AdoptedBeans adopted;

    public ChatClientPostProcessor(AdoptedBeans adopted) {
        this.adopted = adopted;
    }

    /** The advisors for a client that is no bean, with the manager that the auto-configured client would have. */
    public static List<Advisor> standaloneAdvisors() {
        ToolCallingManager manager =
                new BatchingManager(ToolCallingManager.builder().build(), null, name -> false);
        return List.of(
                new RequestAdvisor(callbacks -> {}),
                ToolCallingAdvisor.builder().toolCallingManager(manager).build(),
                new ModelCallAdvisor());
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof DefaultChatClientBuilder builder) {
            return advise(builder);
        }
        return bean instanceof DefaultChatClient client
                ? advise(client.mutate()).build()
                : bean;
    }

    private ChatClient.Builder advise(ChatClient.Builder builder) {
        boolean advised = builder.build().prompt() instanceof DefaultChatClient.DefaultChatClientRequestSpec defaults
                && defaults.getAdvisors().stream().anyMatch(RequestAdvisor.class::isInstance);
        if (!advised) {
            builder.defaultAdvisors(new RequestAdvisor(adopted::refuseBypass), new ModelCallAdvisor());
        }
        return adopted.adopts() ? (ChatClient.Builder) proxy(builder, ChatClient.Builder.class) : builder;
    }

    /** Only the argument of {@code tools(...)} shows which object a tool belongs to, so we intercept that method. */
    private Object proxy(Object target, Class<?> type) {
        ProxyFactory factory = new ProxyFactory();
        factory.addInterface(type);
        factory.setTarget(target);
        factory.addAdvice((MethodInterceptor) this::replaceAdoptedBeans);
        return factory.getProxy(type.getClassLoader());
    }

    private @Nullable Object replaceAdoptedBeans(MethodInvocation invocation) throws Throwable {
        @Nullable Object[] arguments = invocation.getArguments();
        if (List.of("tools", "defaultTools").contains(invocation.getMethod().getName())
                && arguments[0] instanceof Object[] tools) {
            arguments[0] = Stream.of(tools).map(adopted::replace).toArray();
        }
        Object result = invocation.proceed();
        Class<?> type = invocation.getMethod().getReturnType();
        // The proxy puts itself in place of a target that returns itself.
        return result != null && result != invocation.getThis() && FLUENT_TYPES.contains(type)
                ? proxy(result, type)
                : result;
    }
}
