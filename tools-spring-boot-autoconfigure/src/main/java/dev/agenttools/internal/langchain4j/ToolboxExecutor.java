package dev.agenttools.internal.langchain4j;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.registry.Requester;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.service.tool.ToolExecutionResult;
import dev.langchain4j.service.tool.ToolExecutor;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the calls of one invocation of a service. It is created on the thread that invoked the service. */
public final class ToolboxExecutor implements ToolExecutor {

    private final Requester requester = Requester.capture();
    private final CallOrder order = new CallOrder();
    private final Toolbox toolbox;
    private final ToolExecutionContext context;
    private final @Nullable UUID invocationId;

    public ToolboxExecutor(Toolbox toolbox, ToolExecutionContext context, InvocationContext invocation) {
        this.toolbox = toolbox;
        this.context = context;
        this.invocationId = invocation.invocationId();
    }

    public static ToolCall callOf(ToolExecutionRequest request) {
        return new ToolCall(request.id(), request.name(), request.arguments());
    }

    @Override
    public String execute(ToolExecutionRequest request, @Nullable Object memoryId) {
        return executeWithContext(request, null).resultText();
    }

    @Override
    public ToolExecutionResult executeWithContext(
            ToolExecutionRequest request, @Nullable InvocationContext invocation) {
        return convert(run(invocation, caller -> toolbox.callAll(List.of(callOf(request)), caller))
                .get(0));
    }

    @Override
    public CompletableFuture<ToolExecutionResult> executeAsync(
            ToolExecutionRequest request, @Nullable InvocationContext invocation) {
        CompletableFuture<ToolExecutionResult> result = new CompletableFuture<>();
        ToolCall call = callOf(request);
        boolean readOnly =
                toolbox.find(call.name()).map(ToolDefinition::readOnly).orElse(true);
        CompletableFuture<?> turn =
                isOwn(invocation) ? order.turnOf(readOnly, result) : CompletableFuture.completedFuture(null);
        turn.thenCompose(now -> {
                    if (result.isDone()) {
                        throw new CancellationException();
                    }
                    CompletableFuture<ToolResult> running = run(invocation, caller -> toolbox.callAsync(call, caller));
                    // A cancellation does not travel up to the future that another was derived from.
                    result.whenComplete((value, failure) -> running.cancel(true));
                    return running;
                })
                .thenAccept(done -> result.complete(convert(done)))
                .whenComplete((unused, failure) -> {
                    if (failure != null) {
                        result.completeExceptionally(failure);
                    }
                });
        return result;
    }

    /** An executor that was kept for later invocations must not run them as the first one's user. */
    private boolean isOwn(@Nullable InvocationContext invocation) {
        return invocation != null && invocationId != null && invocationId.equals(invocation.invocationId());
    }

    private <T> T run(@Nullable InvocationContext invocation, Function<ToolExecutionContext, T> action) {
        Map<String, Object> parameters = invocation == null || invocation.invocationParameters() == null
                ? Map.of()
                : invocation.invocationParameters().asMap();
        return (isOwn(invocation) ? requester : Requester.CALLING_THREAD).run(parameters, context, action);
    }

    private static ToolExecutionResult convert(ToolResult result) {
        return ToolExecutionResult.builder()
                .isError(result.isError())
                .result(result)
                .resultText(result.content())
                .build();
    }
}
