package dev.agenttools.internal.springai;

import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.model.tool.ToolExecutionResult;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;

/**
 * Gives a toolbox the model's whole batch, where Spring AI's manager would hand over one call at a time and throw for
 * an unknown name. A request without any of our tools goes to that manager untouched.
 *
 * @param adopted null outside an application context
 */
public record BatchingManager(
        ToolCallingManager delegate, @Nullable AdoptedBeans adopted, Predicate<String> resolvable)
        implements ToolCallingManager {

    @Override
    public List<ToolDefinition> resolveToolDefinitions(ToolCallingChatOptions options) {
        List<ToolCallback> callbacks = callbacksOf(options);
        for (ToolCallback callback : callbacks) {
            if (callback instanceof ToolboxCallback ours) {
                ours.markKnownToManager();
            }
        }
        return callbacks.stream().map(ToolCallback::getToolDefinition).toList();
    }

    @Override
    public ToolExecutionResult executeToolCalls(Prompt prompt, ChatResponse response) {
        if (prompt.getOptions() instanceof ToolCallingChatOptions options && response.hasToolCalls()) {
            List<ToolCallback> callbacks = callbacksOf(options);
            // A toolbox that permits this user no tool adds no callback, so an empty request counts as ours.
            RequestTools tools = new RequestTools(
                    callbacks,
                    resolvable,
                    () -> callbacks.isEmpty() && adopted != null
                            ? adopted.emptyToolbox()
                            : OfferedTools.toolboxFor(response));
            if (tools.includesToolbox()) {
                return new ToolCallBatch(delegate, tools, prompt.getInstructions(), options, response).run();
            }
        }
        return delegate.executeToolCalls(prompt, response);
    }

    private List<ToolCallback> callbacksOf(ToolCallingChatOptions options) {
        List<ToolCallback> callbacks = Objects.requireNonNullElse(options.getToolCallbacks(), List.of());
        if (adopted != null) {
            adopted.refuseBypass(callbacks);
        }
        return callbacks;
    }
}
