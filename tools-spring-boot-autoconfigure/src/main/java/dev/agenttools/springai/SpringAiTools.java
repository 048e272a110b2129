package dev.agenttools.springai;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolSource;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.springai.CallbackHandler;
import dev.agenttools.internal.springai.ChatClientPostProcessor;
import dev.agenttools.internal.springai.LoopAdvisor;
import dev.agenttools.internal.springai.ToolContexts;
import dev.agenttools.internal.springai.ToolboxProvider;
import dev.agenttools.internal.support.Definitions;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.ToolCallbackProvider;

/** Gives a toolbox to a Spring AI {@code ChatClient}, and turns Spring AI's callbacks into guarded tools. */
public final class SpringAiTools {

    /**
     * The {@linkplain ToolDefinition#metadata() metadata} key under which a definition keeps {@link
     * ToolDefinition#returnDirect()}.
     */
    public static final String RETURN_DIRECT = Definitions.RETURN_DIRECT;

    private SpringAiTools() {}

    /** Offers a toolbox, whose tools run with the request's {@link #toolContext}, else as the authenticated user. */
    public static ToolCallbackProvider callbacks(Toolbox toolbox) {
        return callbacks(toolbox, ToolExecutionContext.empty());
    }

    /**
     * Offers the tools that the toolbox has at each request. A callback never throws, and its result is valid JSON:
     * text that is not JSON already is sent as a JSON string.
     *
     * <p>The callbacks carry nobody's authentication. A client that is a bean, or has the {@link #advisors()}, runs them
     * as the user who makes the request. <b>Do not declare the provider as a bean</b>, because Spring AI's MCP server
     * publishes all such beans.
     *
     * @param context who the calls are for, unless the request has a {@link #toolContext}
     */
    public static ToolCallbackProvider callbacks(Toolbox toolbox, ToolExecutionContext context) {
        return new ToolboxProvider(toolbox, context);
    }

    /**
     * The argument for {@code defaultAdvisors(...)} that gives a client of your own making the guarantees of the
     * auto-configured one. They include the client's tool-calling advisor, with Spring AI's default call limits.
     */
    public static List<Advisor> advisors() {
        return ChatClientPostProcessor.standaloneAdvisors();
    }

    /** The argument for a request's {@code toolContext(...)} that replaces the provider's context for that request. */
    public static Map<String, Object> toolContext(ToolExecutionContext context) {
        return Map.of(ToolContexts.KEY, context);
    }

    /**
     * The advisor that has a client run a loop in place of Spring AI's, so that it pauses and resumes. The model and the
     * options are the client's. {@link ToolLoopEvent#of} reads the run's events from its responses.
     */
    public static Advisor advisor(ToolLoop loop) {
        return LoopAdvisor.create(loop.settings());
    }

    /**
     * The argument for {@code advisors(...)} that makes a request without a user's message resume its conversation's
     * paused run. The client needs the {@link #advisor}. With nothing to resume, the response has no content.
     */
    public static Consumer<ChatClient.AdvisorSpec> resume() {
        return advisors -> advisors.param(LoopAdvisor.RESUME, true);
    }

    /**
     * Resumes on a thread that is not the requester's.
     *
     * @param requester Spring Security's {@code Authentication} of the run's user, with the authorities that they have now
     */
    public static Consumer<ChatClient.AdvisorSpec> resume(Principal requester) {
        return advisors -> advisors.param(LoopAdvisor.RESUME, requester);
    }

    /**
     * Starts the definition of a tool that runs a callback, with the callback's name, description, schema and {@code
     * returnDirect}. Add what Spring AI cannot say, such as {@code readOnly}, and register it or declare it as a bean.
     */
    public static ToolDefinition.Builder definition(ToolCallback callback) {
        return Definitions.from(
                        ToolSource.SPRING_AI,
                        ToolDefinition.builder(callback.getToolDefinition().name()))
                .description(callback.getToolDefinition().description())
                .parameters(callback.getToolDefinition().inputSchema())
                .returnDirect(callback.getToolMetadata().returnDirect())
                .handler(new CallbackHandler(callback));
    }
}
