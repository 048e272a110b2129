package dev.agenttools.internal.springai;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolSource;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.support.ToolCallbacks;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.ToolCallbackProvider;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.metadata.ToolMetadata;
import org.springframework.ai.tool.method.MethodToolCallback;
import org.springframework.ai.tool.support.ToolUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Sends code that still says {@code tools(bean)} through the registry. Spring AI's own callback would reach the guards
 * as a Java call does, without our binding, redaction and limit.
 */
public record AdoptedBeans(ConfigurableListableBeanFactory beans, boolean adopts) {

    /** Returns what a client should get in place of one argument of {@code tools(...)}. */
    Object replace(Object tools) {
        if (tools instanceof Collection<?> several) {
            return several.stream().map(this::replace).toList();
        }
        List<String> names = toolNamesOf(AopUtils.getTargetClass(tools));
        if (names.isEmpty() || tools instanceof ToolCallback || tools instanceof ToolCallbackProvider) {
            return tools;
        }
        if (isSingleton(tools)) {
            return (ToolCallbackProvider) () -> callbacksFor(names);
        }
        // Any other instance may have state of its own, such as its user, which the registry's bean would lack.
        return ToolCallbackProvider.from(Stream.of(ToolCallbacks.from(tools))
                .<ToolCallback>map(UnadoptedCallback::new)
                .toList());
    }

    /** A finished callback does not tell which object it calls, so we can neither replace it nor let it pass. */
    void refuseBypass(List<ToolCallback> callbacks) {
        for (ToolCallback callback : adopts ? callbacks : List.<ToolCallback>of()) {
            String name = callback.getToolDefinition().name();
            if (callback instanceof MethodToolCallback
                    && registry()
                            .find(name)
                            .filter(tool -> tool.source() == ToolSource.SPRING_AI)
                            .isPresent()) {
                throw new IllegalStateException("The request has Spring AI's own callback for the adopted tool '" + name
                        + "', whose results would not be redacted or limited. Pass the bean itself to tools(...) of an"
                        + " auto-configured client, or use SpringAiTools.callbacks(toolbox).");
            }
        }
    }

    /** A toolbox that answers any name as unknown. */
    BoundToolbox emptyToolbox() {
        return new BoundToolbox(registry().named(), ToolExecutionContext.empty());
    }

    /** The built-in tools are left to {@link RequestAdvisor}, because Spring AI refuses two beans that both list them. */
    private ToolCallback[] callbacksFor(List<String> names) {
        return Stream.of(new ToolboxProvider(registry(), ToolExecutionContext.empty()).getToolCallbacks())
                .filter(callback -> names.contains(callback.getToolDefinition().name()))
                .toArray(ToolCallback[]::new);
    }

    private ToolRegistry registry() {
        return beans.getBean(ToolRegistry.class);
    }

    private boolean isSingleton(Object candidate) {
        return AopUtils.isAopProxy(candidate)
                && Stream.of(beans.getBeanNamesForType(AopUtils.getTargetClass(candidate), false, false))
                        .anyMatch(name -> beans.getSingleton(name) == candidate);
    }

    private static List<String> toolNamesOf(Class<?> type) {
        return Stream.of(ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS))
                .filter(method -> AnnotatedElementUtils.hasAnnotation(method, Tool.class))
                .map(AdoptedBeans::toolNameOf)
                .toList();
    }

    private static String toolNameOf(Method method) {
        AgentTool ours = AnnotatedElementUtils.findMergedAnnotation(method, AgentTool.class);
        return ours != null && !ours.name().isBlank() ? ours.name() : ToolUtils.getToolName(method);
    }

    /** Marks a callback whose object is known not to be a bean. */
    private record UnadoptedCallback(ToolCallback callback) implements ToolCallback {

        @Override
        public ToolDefinition getToolDefinition() {
            return callback.getToolDefinition();
        }

        @Override
        public ToolMetadata getToolMetadata() {
            return callback.getToolMetadata();
        }

        @Override
        public String call(String toolInput) {
            return callback.call(toolInput);
        }

        @Override
        public String call(String toolInput, @Nullable ToolContext toolContext) {
            return callback.call(toolInput, toolContext);
        }
    }
}
