package dev.agenttools.internal.format;

import dev.agenttools.ToolCall;
import dev.agenttools.internal.engine.BoundArguments;
import java.util.ArrayList;
import java.util.List;

/** Makes the registry refuse a call that was cut off, which would otherwise run with defaults for what is missing. */
public final class CutOffCalls {

    private CutOffCalls() {}

    /** Providers close the JSON of such a call, so we replace it with an open object, which binding refuses. */
    public static ToolCall refused(ToolCall call) {
        return new ToolCall(call.id(), call.name(), BoundArguments.CUT_OFF);
    }

    /** The calls of a turn that may have been cut off, which can only have hit the last one. */
    public static List<ToolCall> withLastRefused(List<ToolCall> calls, boolean cutOff) {
        List<ToolCall> checked = new ArrayList<>(calls);
        if (cutOff && !checked.isEmpty()) {
            checked.add(refused(checked.remove(checked.size() - 1)));
        }
        return List.copyOf(checked);
    }
}
