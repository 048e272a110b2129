package dev.agenttools.internal.langchain4j;

import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.model.ModelProvider;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;

/**
 * Sees each exchange with a LangChain4j model: it sends the {@link OutgoingMessages}, and records the {@link ReplyCalls}.
 * As a proxy it keeps a model's class and all of its methods. A request without our tools passes untouched.
 */
public final class ModelInterceptor implements MethodInterceptor {

    private final ModelProvider provider;
    private final Supplier<ChatRequestParameters> defaults;

    private ModelInterceptor(ModelProvider provider, Supplier<ChatRequestParameters> defaults) {
        this.defaults = defaults;
        this.provider = provider;
    }

    /** Returns a proxy of a chat model or a streaming one, or the model if it is such a proxy already. */
    public static Object wrap(Object model, boolean keepClass) {
        if (model instanceof Advised advised
                && Stream.of(advised.getAdvisors()).anyMatch(each -> each.getAdvice() instanceof ModelInterceptor)) {
            return model;
        }
        ProxyFactory factory = new ProxyFactory(model);
        factory.setProxyTargetClass(keepClass);
        factory.addAdvice(
                model instanceof ChatModel chat
                        ? new ModelInterceptor(chat.provider(), chat::defaultRequestParameters)
                        : new ModelInterceptor(
                                ((StreamingChatModel) model).provider(),
                                ((StreamingChatModel) model)::defaultRequestParameters));
        return factory.getProxy(model.getClass().getClassLoader());
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        @Nullable Object[] arguments = invocation.getArguments();
        if (arguments.length == 0 || !(arguments[0] instanceof ChatRequest request)) {
            return invocation.proceed();
        }
        Map<String, Boolean> tools = toolsIn(request);
        if (tools.isEmpty()) {
            return invocation.proceed();
        }
        DirectAnswer answer = DirectAnswer.to(request);
        if (answer != null) {
            return answer.deliver(invocation);
        }
        arguments[0] = ChatRequest.builder()
                .messages(OutgoingMessages.of(request.messages()))
                .parameters(request.parameters())
                .build();
        Integer tokenLimit = request.maxOutputTokens() != null
                ? request.maxOutputTokens()
                : defaults.get().maxOutputTokens();
        ReplyObserver observer = new ReplyObserver(tools, provider, tokenLimit);
        if (arguments[arguments.length - 1] instanceof StreamingChatResponseHandler handler) {
            arguments[arguments.length - 1] = observer.observe(handler);
        }
        return observer.observeResult(invocation.proceed());
    }

    private static Map<String, Boolean> toolsIn(ChatRequest request) {
        Map<String, Boolean> overlapsByName = new HashMap<>();
        for (ToolSpecification tool :
                Objects.requireNonNullElse(request.toolSpecifications(), List.<ToolSpecification>of())) {
            if (tool.metadata().get(ToolSpecifications.OVERLAPS) instanceof Boolean overlaps) {
                overlapsByName.put(tool.name(), overlaps);
            }
        }
        return overlapsByName;
    }
}
