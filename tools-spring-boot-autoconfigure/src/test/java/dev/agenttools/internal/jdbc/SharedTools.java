package dev.agenttools.internal.jdbc;

import dev.agenttools.AgentTool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A tool for each store, and one that needs none. */
class SharedTools {

    private final AtomicInteger runs = new AtomicInteger();

    /** How often a tool that needs an approval or a permit has run on this instance. */
    public int runs() {
        return runs.get();
    }

    @AgentTool(description = "Refunds an order", requiresConfirmation = true)
    public String refund(String order) {
        runs.incrementAndGet();
        return "refunded";
    }

    @AgentTool(description = "Quotes a price", readOnly = true)
    public String quote() {
        runs.incrementAndGet();
        return "quoted";
    }

    @AgentTool(description = "Prints a report", readOnly = true, timeout = "5m")
    public Stream<String> report(int first, int count) {
        return lines(first, count);
    }

    /** Lines of 64 bytes, with their line feed. */
    static Stream<String> lines(int first, int count) {
        return IntStream.range(first, first + count)
                .mapToObj(n -> "line " + (1_000_000_000 + n) + " of the report, which goes on for a while longer");
    }

    static String order(Object order) {
        return "{\"order\":\"" + order + "\"}";
    }

    static String range(int first, int count) {
        return "{\"first\":" + first + ",\"count\":" + count + "}";
    }
}
