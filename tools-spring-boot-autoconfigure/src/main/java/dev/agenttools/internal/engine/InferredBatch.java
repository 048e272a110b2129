package dev.agenttools.internal.engine;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolResult;
import org.jspecify.annotations.Nullable;

/**
 * The {@link WriteOrder} for a bridge that cannot be sure where a batch ends. It takes all calls as one batch, until
 * the call that waited for approval is made again.
 */
public final class InferredBatch {

    private WriteOrder order;
    private @Nullable ToolCall waiting;

    /** Starts with the numbers of the run, which go on from batch to batch. */
    public InferredBatch(CallNumbers numbers) {
        this.order = new WriteOrder(numbers);
    }

    public synchronized WriteOrder orderFor(ToolCall call) {
        if (waiting != null
                && waiting.name().equals(call.name())
                && waiting.arguments().equals(call.arguments())) {
            order = new WriteOrder(order.numbers());
            waiting = null;
        }
        return order;
    }

    public synchronized void add(ToolCall call, ToolResult result) {
        if (waiting == null && result.outcome().equals(ToolErrorCode.CONFIRMATION_REQUIRED.text())) {
            waiting = call;
        }
    }
}
