package dev.agenttools.springai;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolSource;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.springai.CallbackHandler;
import dev.agenttools.internal.springai.ToolContexts;
import dev.agenttools.internal.springai.ToolboxProvider;
import java.util.Map;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.ToolCallbackProvider;

/** Gives a toolbox to a Spring AI {@code ChatClient}, and turns Spring AI's callbacks into guarded tools. */
public final class SpringAiTools {

    /**
     * The {@linkplain ToolDefinition#metadata() metadata} key of a tool whose result, when the value is {@code true},
     * ends the chat instead of going back to the model.
     */
    public static final String RETURN_DIRECT = "spring-ai.return-direct";

    private SpringAiTools() {}

    /** Offers a toolbox, whose tools run with the request's {@link #toolContext}, else as the authenticated user. */
    public static ToolCallbackProvider callbacks(Toolbox toolbox) {
        return callbacks(toolbox, ToolExecutionContext.empty());
    }

    /**
     * Offers the tools that the toolbox has at each request. A callback never throws, and its result is valid JSON:
     * text that is not JSON already is sent as a JSON string.
     *
     * <p><b>Give the client this provider, not its array of callbacks.</b> Only then do the tools of a streaming
     * request run as the requesting thread's user. Do not declare it as a bean either, because Spring AI's MCP server
     * publishes all such beans.
     *
     * @param context who the calls are for, unless the request has a {@link #toolContext}
     */
    public static ToolCallbackProvider callbacks(Toolbox toolbox, ToolExecutionContext context) {
        return new ToolboxProvider(toolbox, context);
    }

    /** The argument for a request's {@code toolContext(...)} that replaces the provider's context for that request. */
    public static Map<String, Object> toolContext(ToolExecutionContext context) {
        return Map.of(ToolContexts.KEY, context);
    }

    /**
     * Starts the definition of a tool that runs a callback, with the callback's name, description, schema and {@code
     * returnDirect}. Add what Spring AI cannot say, such as {@code readOnly}, and register it or declare it as a bean.
     */
    public static ToolDefinition.Builder definition(ToolCallback callback) {
        return ToolDefinition.builder(callback.getToolDefinition().name())
                .source(ToolSource.SPRING_AI)
                .description(callback.getToolDefinition().description())
                .parameters(callback.getToolDefinition().inputSchema())
                .metadata(RETURN_DIRECT, callback.getToolMetadata().returnDirect())
                .handler(new CallbackHandler(callback));
    }
}
