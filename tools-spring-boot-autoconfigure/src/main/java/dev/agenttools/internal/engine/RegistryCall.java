package dev.agenttools.internal.engine;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import dev.agenttools.internal.output.Output;
import dev.agenttools.internal.output.OutputWriter;
import dev.agenttools.internal.permission.PermissionGuard;
import dev.agenttools.internal.security.MethodSecurity;
import dev.agenttools.internal.transaction.Transactions;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A model's call: observe, permission, bind, the guards, and then render, redact and limit. */
public final class RegistryCall extends Execution<ToolResult> {

    private final ToolEntry entry;
    private final ToolCall request;

    public RegistryCall(Services services, ToolEntry entry, ToolCall request, ToolExecutionContext context) {
        super(services, entry.tool(), request.id(), context);
        this.entry = entry;
        this.request = request;
    }

    /** Runs the call and waits for it. It is its own unit of work, so it leaves a thread that is in a transaction. */
    public ToolResult result() {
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
        // The cache keeps the value and not its text, though it blocks no thread.
        if (!entry.blocks() && call.settings().cacheTtl() == null) {
            call.serializeInAttempt(value -> runsToolCode(value) ? context -> write(value, context) : null);
        }
        try {
            return entry.enter(call, request.arguments());
        } catch (ToolException ex) {
            boolean offLimits = ex.error().code() == ToolErrorCode.INVALID_ARGUMENTS
                    && entry.deniesAlways(MethodSecurity.callerFor(call.context()));
            throw offLimits ? new ToolException(PermissionGuard.denial(call)) : ex;
        }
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
        call.markEffectUnknown();
        Written written;
        if (value instanceof Written inAttempt) {
            written = inAttempt;
        } else if (OutputWriter.isStreamed(value)) {
            written = read(value);
        } else if (runsToolCode(value)) {
            written = awaitWritten(tool.timeoutGuard().serialize(call, context -> write(value, context)));
        } else {
            written = write(value, call.context());
        }
        return result(written.output(), written.value(), null);
    }

    @Override
    ToolResult failed(ToolError error, Throwable failure) {
        return result(
                new Output(services.outputs().writeError(reportedName(), error, tool.limits()), null), null, error);
    }

    /** Whether serializing a finished value calls code of the tool's, such as a getter or an iterator. */
    private static boolean runsToolCode(@Nullable Object value) {
        return value != null
                && !(value instanceof String || value instanceof Number || value instanceof Boolean)
                && !Futures.isDeferred(value.getClass())
                && !OutputWriter.isStreamed(value);
    }

    private Written write(@Nullable Object value, ToolExecutionContext context) throws Exception {
        Output output = services.outputs().write(entry.isVoid() ? OutputWriter.VOID : value, tool.limits(), context);
        Object plain = value instanceof Optional<?> optional ? optional.orElse(null) : value;
        return new Written(output, OutputWriter.isStreamed(plain) ? null : plain);
    }

    private Written read(@Nullable Object stream) throws Throwable {
        AtomicBoolean closed = new AtomicBoolean();
        try {
            return awaitWritten(tool.timeoutGuard().read(call, context -> {
                try {
                    return write(stream, context);
                } finally {
                    closed.set(true);
                }
            }));
        } finally {
            if (!closed.get()) {
                // Closing is what ends a read that ignores interrupts, and it can block as well.
                services.workers().executeOrRun(() -> OutputWriter.discard(stream));
            }
        }
    }

    private Written awaitWritten(CompletableFuture<@Nullable Object> writing) throws Throwable {
        try {
            return (Written) Objects.requireNonNull(call.await(writing));
        } catch (Throwable failure) {
            call.disownValue();
            throw failure;
        }
    }

    private ToolResult result(Output output, @Nullable Object value, @Nullable ToolError error) {
        return new ToolResult(
                request.id(),
                request.name(),
                output.content(),
                value,
                Optional.ofNullable(error),
                call.attempts(),
                duration(),
                Optional.ofNullable(output.artifactId()));
    }

    private record Written(Output output, @Nullable Object value) {}
}
