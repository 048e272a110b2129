package dev.agenttools.internal.springai;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.engine.Requester;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.ToolCallbackProvider;

/** Lists a toolbox's tools each time a client builds a request. */
public record ToolboxProvider(Toolbox toolbox, ToolExecutionContext context) implements ToolCallbackProvider {

    private static final String REQUEST_BUILDER = "org.springframework.ai.chat.client.DefaultChatClientUtils";

    @Override
    public ToolCallback[] getToolCallbacks() {
        // Any other caller may keep the callbacks, and then everyone's calls would run as the user of this thread.
        boolean forOneRequest = StackWalker.getInstance()
                .walk(frames -> frames.skip(1).findFirst())
                .filter(caller -> caller.getClassName().equals(REQUEST_BUILDER))
                .isPresent();
        return new BoundToolbox(toolbox, context, forOneRequest ? Requester.capture() : Requester.CALLING_THREAD)
                .callbacks()
                .toArray(ToolCallback[]::new);
    }
}
