package dev.agenttools.internal.springai;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolSource;
import dev.agenttools.internal.engine.Requester;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.method.MethodToolCallback;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Sends code that still says {@code tools(bean)} through the registry. Spring AI's own callback would reach the guards
 * as a Java call does, without our binding, redaction and limit.
 */
record AdoptedCallbacks(ConfigurableListableBeanFactory beans, boolean adopts) {

    List<ToolCallback> replaceIn(List<ToolCallback> callbacks) {
        if (!adopts) {
            return callbacks;
        }
        ToolRegistry registry = beans.getBean(ToolRegistry.class);
        BoundToolbox bound = new BoundToolbox(registry, ToolExecutionContext.empty(), Requester.CALLING_THREAD);
        List<ToolCallback> replaced = callbacks.stream()
                .map(callback -> callback instanceof MethodToolCallback && callsSingleton(callback)
                        ? registry.find(callback.getToolDefinition().name())
                                .filter(tool -> tool.source() == ToolSource.SPRING_AI)
                                .<ToolCallback>map(tool -> new ToolboxCallback(bound, tool))
                                .orElse(callback)
                        : callback)
                .toList();
        if (replaced.equals(callbacks)) {
            return callbacks;
        }
        // A cut result tells the model to call the built-in tools.
        List<String> names = replaced.stream()
                .map(callback -> callback.getToolDefinition().name())
                .toList();
        Stream<ToolCallback> builtIn = bound.narrowedTo(List.of()).callbacks().stream()
                .filter(callback -> !names.contains(callback.getToolDefinition().name()));
        return Stream.concat(replaced.stream(), builtIn).toList();
    }

    /** Answers any name as unknown. */
    BoundToolbox nothing() {
        return new BoundToolbox(
                beans.getBean(ToolRegistry.class).named(), ToolExecutionContext.empty(), Requester.CALLING_THREAD);
    }

    /** Any other instance may have state of its own, such as its user, which the registry's bean would lack. */
    private boolean callsSingleton(ToolCallback callback) {
        // The callback has no accessor for its target.
        Object target = new DirectFieldAccessor(callback).getPropertyValue("toolObject");
        return target != null
                && AopUtils.isAopProxy(target)
                && Stream.of(beans.getBeanNamesForType(AopUtils.getTargetClass(target), false, false))
                        .anyMatch(name -> beans.getSingleton(name) == target);
    }
}
