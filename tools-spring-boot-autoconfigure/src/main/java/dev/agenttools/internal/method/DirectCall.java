package dev.agenttools.internal.method;

import dev.agenttools.ToolError;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Outcome;
import dev.agenttools.internal.engine.StoppedException;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.failure.ExceptionHandlers;
import dev.agenttools.internal.registry.Execution;
import dev.agenttools.internal.registry.Services;
import dev.agenttools.internal.support.Responses;
import dev.agenttools.internal.transaction.Transactions;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.stereotype.Controller;

/**
 * A Java call on a tool's bean. It gets the plain value. A failure that the method declares or the web layer handles
 * passes unchanged, and any other becomes a {@link ToolException} with the safe message.
 */
final class DirectCall {

    private final Method method;
    private final Execution execution;
    private final ExceptionHandlers handlers;
    private final boolean nested;

    /**
     * Begins the call.
     *
     * @param context the one among the method's arguments, if any
     * @param verdict of method security, if it stands around the call
     */
    DirectCall(
            Services services,
            Tool tool,
            Method method,
            @Nullable ToolExecutionContext context,
            @Nullable SecurityVerdict verdict) {
        this.method = method;
        Call call = Call.of("", tool, services.callers().resolve(context));
        this.execution = new Execution(services, call, tool.name());
        this.handlers = services.exceptionHandlers();
        this.nested = call.parent() != null;
        if (verdict != null) {
            execution.reportAfter(verdict.awaitedByCall());
        }
    }

    /** Runs the call and waits for its value. */
    @Nullable
    Object value(Execution.Route route) throws Throwable {
        return valueOf(execution.run(route));
    }

    /** Starts the call. Only in a transaction does it wait, since the tool has to run on this thread to join it. */
    @SuppressWarnings("NullAway") // Before Java 22 it cannot see that the type argument is nullable.
    CompletableFuture<@Nullable Object> future(Execution.Route route) {
        if (!Transactions.isActive()) {
            return execution.<@Nullable Object>start(route, null, this::valueOf);
        }
        try {
            return CompletableFuture.completedFuture(value(route));
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    /** Reports a call that was refused before it got to the guards. */
    void reportRefusal(Throwable denial) {
        execution.run(call -> Outcome.failed(denial));
    }

    private @Nullable Object valueOf(Execution.Ending ending) throws Throwable {
        Throwable failure = ending.outcome().failure();
        ToolError error = ending.error();
        if (failure instanceof Responses.ErrorStatus status) {
            return status.response();
        }
        if (failure == null || error == null) {
            return ending.outcome().valueOrThrow();
        }
        // A calling tool gets the wrapper, so that it does not retry what has been retried already.
        Throwable original = Wrapper.unwrap(failure);
        if (!nested && isForWebLayer(original)) {
            throw original;
        }
        throw isDeclared(failure) || isSafeAsItIs(failure, error) ? failure : new Wrapper(error, failure);
    }

    private boolean isForWebLayer(Throwable failure) {
        return !(failure instanceof ToolException)
                && (AnnotatedElementUtils.hasAnnotation(method.getDeclaringClass(), Controller.class)
                        || handlers.handles(failure));
    }

    private boolean isDeclared(Throwable failure) {
        return Arrays.stream(method.getExceptionTypes()).anyMatch(type -> type.isInstance(failure));
    }

    /** Callers catch their own subclass, so that is thrown as it is even where a model is also told of its effect. */
    private static boolean isSafeAsItIs(Throwable failure, ToolError error) {
        if (!(failure instanceof ToolException told)) {
            return false;
        }
        boolean isSubclass = told.getClass() != ToolException.class
                && !(told instanceof StoppedException || told instanceof Wrapper);
        return isSubclass ? error.message().startsWith(told.error().message()) : error.equals(told.error());
    }

    /** The safe words around a failure. Unlike a tool's own {@link ToolException}, it may be taken off again. */
    @SuppressWarnings("serial")
    private static final class Wrapper extends ToolException {

        Wrapper(ToolError error, Throwable failure) {
            super(error, failure);
        }

        static Throwable unwrap(Throwable failure) {
            return failure instanceof Wrapper ? unwrap(Objects.requireNonNull(failure.getCause())) : failure;
        }
    }
}
