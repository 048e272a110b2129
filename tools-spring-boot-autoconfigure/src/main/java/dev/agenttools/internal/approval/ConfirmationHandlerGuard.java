package dev.agenttools.internal.approval;

import dev.agenttools.ConfirmationHandler;
import dev.agenttools.ConfirmationRequest;
import dev.agenttools.ToolException;
import dev.agenttools.internal.engine.AttemptTimeoutException;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Deadline;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.GuardSupport;
import dev.agenttools.internal.engine.ThreadContext;
import dev.agenttools.internal.engine.Wait;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Asks the application's handler, on a worker so that one which never answers cannot hold the caller. */
final class ConfirmationHandlerGuard implements Guard {

    private static final String APPROVER = "confirmation-handler";

    private final ConfirmationHandler handler;
    private final Duration patience;
    private final GuardSupport support;

    ConfirmationHandlerGuard(ConfirmationHandler handler, Duration patience, GuardSupport support) {
        this.handler = handler;
        this.patience = patience;
        this.support = support;
    }

    @Override
    public CompletableFuture<@Nullable Object> intercept(Call call, Chain chain) {
        if (call.deadline().hasPassed()) {
            throw late(call);
        }
        ConfirmationRequest request = new ConfirmationRequest(
                call.tool().name(),
                call.tool().description(),
                Collections.unmodifiableMap(call.body().arguments()),
                call.context(),
                call.id());
        ThreadContext callers = ThreadContext.capture();
        CompletableFuture<Boolean> answer = new CompletableFuture<>();
        FutureTask<Boolean> asking = new FutureTask<>(() -> {
            try {
                return answer.complete(callers.get(() -> handler.confirm(request)));
            } catch (Throwable failure) {
                return !answer.isDone() && answer.completeExceptionally(refusal(call, failure));
            }
        });
        support.workers().execute(asking);
        Deadline deadline = Deadline.after(patience).orEarlier(call.deadline());
        answer.whenComplete((confirmed, failure) -> {
            if (failure != null && (call.isCancelled() || deadline.hasPassed())) {
                asking.cancel(true);
            }
        });
        return new Wait(call, support.workers(), deadline, () -> late(call)).until(answer, confirmed -> {
            if (!confirmed) {
                throw ConfirmationGuard.denial(call, "");
            }
            call.markApproved(APPROVER);
            return chain.proceed(call);
        });
    }

    private ToolException refusal(Call call, Throwable failure) {
        if (failure instanceof ToolException told) {
            return ConfirmationGuard.denial(call, told.error().message());
        }
        support.log()
                .accept("The ConfirmationHandler failed for tool " + call.tool().name(), failure);
        return ConfirmationGuard.denial(call, "Asking for confirmation failed.");
    }

    private static ToolException late(Call call) {
        return call.deadline().hasPassed()
                ? new AttemptTimeoutException(call, call.deadline(), false)
                : ConfirmationGuard.denial(call, "Nobody answered in time.");
    }
}
