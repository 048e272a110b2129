package dev.agenttools.internal.engine;

import dev.agenttools.internal.observation.CallObserver;
import dev.agenttools.internal.output.OutputWriter;

/** What every call needs, whatever its tool. */
public record Services(
        Workers workers,
        RunningCalls running,
        CallObserver observer,
        OutputWriter outputs,
        FailureLog log,
        int maxNesting) {}
