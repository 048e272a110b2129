package dev.agenttools.benchmarks.scenarios;

import dev.agenttools.AgentTool;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Tools that wait for something slow. */
public class BackEnd {

    private final CompletableFuture<String> never = new CompletableFuture<>();

    @AgentTool(description = "Blocks for a time", readOnly = true)
    public String sleep(int millis) throws InterruptedException {
        Thread.sleep(millis);
        return "done";
    }

    @AgentTool(description = "Answers after a time", readOnly = true)
    public CompletableFuture<String> later(int millis) {
        return new CompletableFuture<String>().completeOnTimeout("done", millis, TimeUnit.MILLISECONDS);
    }

    /** Like a socket read, {@code join} takes no notice of an interrupt. */
    @AgentTool(description = "Never answers", timeout = "1s")
    public String stuck() {
        return silence().join();
    }

    CompletableFuture<String> silence() {
        return never;
    }
}
