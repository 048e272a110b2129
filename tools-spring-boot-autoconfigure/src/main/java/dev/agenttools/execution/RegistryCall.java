package dev.agenttools.execution;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolError;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import dev.agenttools.guard.Futures;
import dev.agenttools.guard.PermissionGuard;
import dev.agenttools.guard.Transactions;
import dev.agenttools.output.Output;
import dev.agenttools.output.OutputWriter;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A model's call: observe, permission, bind, the guards, and then render, redact and limit. */
final class RegistryCall extends Execution<ToolResult> {

    private final ToolEntry entry;
    private final ToolCall request;

    RegistryCall(Services services, ToolEntry entry, ToolCall request, ToolExecutionContext context) {
        super(services, entry.tool(), request.id(), context);
        this.entry = entry;
        this.request = request;
    }

    /** Runs the call and waits for it. It is its own unit of work, so it leaves a thread that is in a transaction. */
    ToolResult result() {
        return Transactions.isActive() ? await(start()) : run();
    }

    /** Waits for a call that was started. An interrupt cancels it, and the result then says so. */
    ToolResult await(CompletableFuture<ToolResult> started) {
        try {
            Futures.awaitDone(started);
        } catch (InterruptedException ex) {
            call.cancel();
            Thread.currentThread().interrupt();
        }
        return started.join();
    }

    @Override
    CompletableFuture<@Nullable Object> enter() throws Throwable {
        // Before binding, so that complaints about the arguments tell nothing of a tool that is off limits.
        PermissionGuard.check(call);
        return entry.enter(call, request.arguments());
    }

    @Override
    boolean blocks() {
        return entry.blocks();
    }

    @Override
    String reportedName() {
        return entry instanceof UnknownTool unknown ? unknown.name() : request.name();
    }

    @Override
    ToolResult succeeded(@Nullable Object value) throws Throwable {
        Object plain = value instanceof Optional<?> optional ? optional.orElse(null) : value;
        if (OutputWriter.isStreamed(plain)) {
            return result(read(plain), null);
        }
        Object shown = entry.isVoid() ? OutputWriter.VOID : value;
        return result(services.outputs().write(shown, tool.limits(), call.context()), plain);
    }

    @Override
    ToolResult failed(ToolError error, Throwable failure) {
        String content = services.outputs().writeError(reportedName(), error, tool.limits());
        return new ToolResult(
                request.id(),
                request.name(),
                content,
                null,
                Optional.of(error),
                call.attempts(),
                duration(),
                Optional.empty());
    }

    private Output read(@Nullable Object stream) throws Throwable {
        try {
            Object output = call.await(tool.attempts()
                    .read(call, context -> services.outputs().write(stream, tool.limits(), context)));
            return (Output) Objects.requireNonNull(output);
        } catch (Throwable failure) {
            // Closing is what ends a read that ignores interrupts, and it can block as well.
            services.workers().executeOrRun(() -> OutputWriter.discard(stream));
            throw failure;
        }
    }

    private ToolResult result(Output output, @Nullable Object value) {
        return new ToolResult(
                request.id(),
                request.name(),
                output.content(),
                value,
                Optional.empty(),
                call.attempts(),
                duration(),
                Optional.ofNullable(output.artifactId()));
    }
}
