package dev.agenttools.benchmarks.soak;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Calls tools that answer at once and have time to spare, among the other callers. Their results have no excuse, so a
 * lost completion or another user's cached result cannot pass as a timeout.
 */
record Witness(ToolRegistry tools, Ledger ledger, BooleanSupplier goesOn) implements Runnable {

    @Override
    public void run() {
        tools.register(whoAmI("witness").build());
        tools.register(whoAmI("cachedWitness").cacheTtl(Duration.ofMillis(50)).build());
        for (int i = 0; goesOn.getAsBoolean(); i++) {
            String user = "witness-" + i % 3;
            ToolExecutionContext context =
                    ToolExecutionContext.builder().userId(user).build();
            ToolCall call = new ToolCall("", i % 2 == 0 ? "witness" : "cachedWitness", "{}");
            ToolResult result =
                    i % 5 == 0 ? tools.callAsync(call, context).join() : tools.call(call.name(), "{}", context);
            ledger.check(result.content().equals(user), "a quick tool answers, and for its own user", result);
        }
    }

    private static ToolDefinition.Builder whoAmI(String name) {
        return ToolDefinition.builder(name)
                .description("Names the user")
                .readOnly(true)
                .maxAttempts(1)
                .timeout(Errand.PATIENCE)
                .handler((arguments, context) -> context.userId());
    }
}
