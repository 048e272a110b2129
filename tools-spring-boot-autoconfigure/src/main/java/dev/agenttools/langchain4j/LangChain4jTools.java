package dev.agenttools.langchain4j;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.langchain4j.ToolSpecifications;
import dev.agenttools.internal.langchain4j.ToolboxExecutor;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.invocation.InvocationParameters;
import dev.langchain4j.service.tool.ToolExecutor;
import dev.langchain4j.service.tool.ToolProvider;
import dev.langchain4j.service.tool.ToolProviderResult;
import java.util.List;
import java.util.function.Function;

/** Gives a toolbox to a LangChain4j AI service. */
public final class LangChain4jTools {

    private LangChain4jTools() {}

    /** Offers a toolbox, whose tools run with the invocation's {@link #parameters}, else as the authenticated user. */
    public static ToolProvider provider(Toolbox toolbox) {
        return provider(toolbox, ToolExecutionContext.empty());
    }

    /**
     * Offers the tools that the toolbox has at each invocation, to a blocking, streaming or asynchronous service. A
     * tool never throws: a failure is a result with the error flag set. Each execution's result object is the {@link
     * ToolResult}.
     *
     * @param context who the calls are for, unless the invocation has {@link #parameters}
     */
    public static ToolProvider provider(Toolbox toolbox, ToolExecutionContext context) {
        return request -> {
            ToolExecutor executor = new ToolboxExecutor(toolbox, context, request.invocationContext());
            ToolProviderResult.Builder tools = ToolProviderResult.builder();
            toolbox.tools().forEach(tool -> tools.add(ToolSpecifications.of(tool), executor));
            return tools.build();
        };
    }

    /** An argument for a service's method that replaces the provider's context for that invocation. */
    public static InvocationParameters parameters(ToolExecutionContext context) {
        return InvocationParameters.from(ToolExecutionContext.class.getName(), context);
    }

    /**
     * A {@code hallucinatedToolNameStrategy} that answers with {@code unknown_tool} and the nearest names, where
     * LangChain4j would end the conversation. It never runs a tool.
     */
    public static Function<ToolExecutionRequest, ToolExecutionResultMessage> unknownToolStrategy(Toolbox toolbox) {
        return request -> {
            ToolCall call = ToolboxExecutor.callOf(request);
            // The tool may exist and not have been offered, and we do not know here who it would run for.
            String[] others = toolbox.tools().stream()
                    .map(ToolDefinition::name)
                    .filter(name -> !name.equals(call.name()))
                    .toArray(String[]::new);
            ToolResult result = toolbox.named(others)
                    .callAll(List.of(new ToolCall(call.id(), call.name(), "")), ToolExecutionContext.empty())
                    .get(0);
            return ToolExecutionResultMessage.builder()
                    .id(request.id())
                    .toolName(request.name())
                    .text(result.content())
                    .isError(true)
                    .build();
        };
    }
}
