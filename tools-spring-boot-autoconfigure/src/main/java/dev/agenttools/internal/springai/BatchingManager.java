package dev.agenttools.internal.springai;

import java.util.List;
import java.util.function.Predicate;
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
 */
public record BatchingManager(ToolCallingManager delegate, AdoptedCallbacks adopted, Predicate<String> resolvable)
        implements ToolCallingManager {

    @Override
    public List<ToolDefinition> resolveToolDefinitions(ToolCallingChatOptions options) {
        return callbacksOf(options).stream()
                .map(ToolCallback::getToolDefinition)
                .toList();
    }

    @Override
    public ToolExecutionResult executeToolCalls(Prompt prompt, ChatResponse response) {
        if (prompt.getOptions() instanceof ToolCallingChatOptions options && response.hasToolCalls()) {
            RequestTools tools = new RequestTools(callbacksOf(options), resolvable, adopted::nothing);
            if (tools.includesToolbox()) {
                return new ToolCallBatch(delegate, tools, prompt.getInstructions(), options, response).run();
            }
        }
        return delegate.executeToolCalls(prompt, response);
    }

    private List<ToolCallback> callbacksOf(ToolCallingChatOptions options) {
        List<ToolCallback> callbacks = options.getToolCallbacks();
        return callbacks == null ? List.of() : adopted.replaceIn(callbacks);
    }
}
