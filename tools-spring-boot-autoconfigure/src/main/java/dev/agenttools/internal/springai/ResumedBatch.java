package dev.agenttools.internal.springai;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolResult;
import dev.agenttools.internal.engine.WriteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Makes the calls that have waited, one by one. The writes behind a waiting call run only if it has.
 *
 * @param isStored whether a later resume can make the same calls again without repeating a write
 */
record ResumedBatch(WriteOrder order, boolean isStored, Function<ToolCall, ToolResult> runner) {

    /** Throws if a call of a stored run is unavailable, as on an instance that is stopping, so that it is not lost. */
    List<ToolResult> run(List<OpenCall> calls) {
        List<ToolResult> results = new ArrayList<>();
        for (OpenCall open : calls) {
            ToolCall call = open.call();
            order.resuming(open.approvalId().map(id -> Map.of(call, id)).orElse(Map.of()));
            ToolResult result = runner.apply(call);
            ToolError refusal = result.attempts() == 0 ? result.error().orElse(null) : null;
            if (isStored && refusal != null && refusal.code() == ToolErrorCode.UNAVAILABLE) {
                throw new ToolException(refusal);
            }
            if (refusal != null && calls.stream().anyMatch(later -> later.isBehind(open))) {
                order.addRefused(call.name());
            }
            results.add(result);
        }
        return results;
    }
}
