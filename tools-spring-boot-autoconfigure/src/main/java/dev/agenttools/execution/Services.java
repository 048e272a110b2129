package dev.agenttools.execution;

import dev.agenttools.guard.Workers;
import dev.agenttools.output.OutputWriter;

/** What every call needs, whatever its tool. */
public record Services(
        Workers workers,
        RunningCalls running,
        CallObserver observer,
        OutputWriter outputs,
        FailureLog log,
        int maxNesting) {}
