package dev.agenttools.internal.engine;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolConfig.Parallel;
import dev.agenttools.ToolResult;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Runs a model's calls in groups: the calls of a group overlap, and each group waits for the one before it. */
public final class Batch {

    private Batch() {}

    public static List<ToolResult> run(
            List<ToolCall> calls,
            Parallel parallel,
            Function<ToolCall, ToolEntry> lookup,
            BiFunction<ToolEntry, ToolCall, RegistryCall> prepare) {
        List<ToolResult> results = new ArrayList<>(calls.size());
        List<RegistryCall> group = new ArrayList<>();
        for (ToolCall call : calls) {
            ToolEntry entry = lookup.apply(call);
            if (overlaps(entry, parallel)) {
                group.add(prepare.apply(entry, call));
            } else {
                finish(group, results);
                results.add(prepare.apply(entry, call).result());
            }
        }
        finish(group, results);
        return List.copyOf(results);
    }

    private static boolean overlaps(ToolEntry entry, Parallel parallel) {
        return switch (parallel) {
            case TRUE -> true;
            case FALSE -> false;
            case AUTO -> entry instanceof UnknownTool || entry.tool().settings().readOnly();
        };
    }

    private static void finish(List<RegistryCall> group, List<ToolResult> results) {
        if (group.size() == 1) {
            results.add(group.get(0).result());
        } else {
            List<CompletableFuture<ToolResult>> started = new ArrayList<>(group.size());
            Map<Tool, Deque<Integer>> onThreads = new HashMap<>();
            for (RegistryCall call : group) {
                if (call.mayBlock()) {
                    // Such a call holds a thread even while it waits, and the model chooses how many there are.
                    Deque<Integer> window = onThreads.computeIfAbsent(call.tool, tool -> new ArrayDeque<>());
                    if (window.size() == call.tool.settings().maxConcurrent()) {
                        int oldest = window.remove();
                        group.get(oldest).await(started.get(oldest));
                    }
                    window.add(started.size());
                }
                started.add(call.start());
            }
            for (int i = 0; i < group.size(); i++) {
                results.add(group.get(i).await(started.get(i)));
            }
        }
        group.clear();
    }
}
