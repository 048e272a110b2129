package dev.agenttools.internal.engine;

import dev.agenttools.ToolConfig;
import dev.agenttools.ToolResult;
import dev.agenttools.internal.settings.EffectiveSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a model's calls in groups: the calls of a group overlap, and each group waits for the one before it. */
public final class Batch {

    private Batch() {}

    /** Runs the calls, and gives their results in order. */
    public static List<ToolResult> run(List<? extends Member> calls, ToolConfig.Parallel parallel) {
        List<ToolResult> results = new ArrayList<>(calls.size());
        int groupStart = 0;
        for (int i = 0; i < calls.size(); i++) {
            if (!overlaps(calls.get(i).tool().settings(), parallel)) {
                results.addAll(together(calls.subList(groupStart, i)));
                results.add(calls.get(i).run());
                groupStart = i + 1;
            }
        }
        results.addAll(together(calls.subList(groupStart, calls.size())));
        return List.copyOf(results);
    }

    /** Whether a call may run together with its neighbours. */
    public static boolean overlaps(EffectiveSettings settings, ToolConfig.Parallel parallel) {
        return switch (parallel) {
            // Later writes have to know whether this one was confirmed.
            case TRUE -> settings.readOnly() || !settings.mayNeedConfirmation();
            case FALSE -> false;
            case AUTO -> settings.readOnly();
        };
    }

    private static List<ToolResult> together(List<? extends Member> group) {
        if (group.size() == 1) {
            return List.of(group.get(0).run());
        }
        // A call holds a thread even while it waits for a slot, and the model chooses how many calls there are.
        Map<Capacity, Slots> shared = new HashMap<>();
        List<Supplier<ToolResult>> started = new ArrayList<>(group.size());
        for (Member call : group) {
            Tool tool = call.tool();
            started.add(call.start(shared.computeIfAbsent(
                    tool.capacity(), key -> new Slots(tool.settings().maxConcurrent()))));
        }
        return started.stream().map(Supplier::get).toList();
    }

    /** One call of a batch. */
    public interface Member {

        Tool tool();

        /** Runs the call with the current thread waiting for it. */
        ToolResult run();

        /**
         * Starts the call, and returns what waits for its result.
         *
         * @param batch the slots that it shares with the batch's other calls to its tool
         */
        Supplier<ToolResult> start(@Nullable Slots batch);
    }
}
