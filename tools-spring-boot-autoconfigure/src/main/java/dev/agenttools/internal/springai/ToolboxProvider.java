package dev.agenttools.internal.springai;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.registry.Requester;
import java.util.List;
import java.util.Map;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.ToolCallbackProvider;

/**
 * Lists a toolbox's tools each time a client builds a request. The callbacks carry nobody's identity, because a caller
 * may keep and share them. {@link RequestAdvisor} binds them to the user of one request.
 */
public record ToolboxProvider(Toolbox toolbox, ToolExecutionContext context) implements ToolCallbackProvider {

    @Override
    public ToolCallback[] getToolCallbacks() {
        boolean hasOwner = Requester.CALLING_THREAD.run(
                Map.of(), context, caller -> caller.owner().isPresent());
        List<ToolCallback> callbacks =
                new BoundToolbox(toolbox, context, Requester.CALLING_THREAD, hasOwner, null).callbacks();
        callbacks.forEach(callback -> ((ToolboxCallback) callback).markUnadvised());
        return callbacks.toArray(ToolCallback[]::new);
    }
}
